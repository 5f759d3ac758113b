package io.walpress.archive;

import static java.util.Objects.requireNonNull;

import io.walpress.catalog.WalExtent;
import io.walpress.codec.Bytes;
import io.walpress.codec.DamagedException;
import io.walpress.codec.wal.Lsn;
import io.walpress.codec.wal.WalAddress;
import io.walpress.frame.LogRecord;
import io.walpress.seek.Chunk;
import io.walpress.seek.LogReader;
import io.walpress.seek.Scan;
import io.walpress.topics.Logs;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Reads WAL by LSN. Where the log holds an address more than once it compares every copy. Reads
 * that follow one another go on in the log without a new search. For one thread at a time.
 */
public final class WalReader implements AutoCloseable {
  /** The default span size, so that no read begins in the middle of what the last one decoded. */
  private static final int WINDOW_BYTES = 4 << 20;

  /** Takes WAL in order. The array is the reader's, and is valid during the call. */
  public interface Sink {
    void accept(long lsn, byte[] data, int length) throws IOException;
  }

  private final LogReader reader;
  private final TopicPartition partition;
  private final Bytes window = new Bytes();
  private @Nullable Scan scan;

  // The last chunk, which accounts for the offsets from chunkOffset to just below nextOffset.
  private List<LogRecord> chunk = List.of();
  private long chunkOffset;
  private long nextOffset;

  private List<LsnRange> filled = List.of();

  /** Takes over a log reader, which it does not close. */
  public WalReader(LogReader reader, String topic) {
    this.reader = reader;
    this.partition = new TopicPartition(topic, 0);
  }

  /** Reads a range that the lineage has stored. */
  public void read(Lineage lineage, LsnRange range, Sink sink) throws IOException {
    for (long lsn = range.start(); lsn < range.end(); ) {
      long end = Math.min(range.end(), (lsn / WINDOW_BYTES + 1) * WINDOW_BYTES);
      try {
        fill(lineage, new LsnRange(lsn, end));
      } catch (RuntimeException e) {
        close();
        throw e;
      }
      sink.accept(lsn, window.array(), (int) (end - lsn));
      lsn = end;
    }
  }

  /** The first record that holds the byte at an LSN that the lineage has stored. */
  public LogRecord runAt(Lineage lineage, long lsn) {
    LsnRange wanted = new LsnRange(lsn, lsn + 1);
    List<LogRecord> runs = new ArrayList<>();
    forEachRun(lineage, wanted, (run, part) -> runs.add(run));
    if (runs.isEmpty()) {
      throw notWhereIndexed(lineage, wanted);
    }
    return runs.get(0);
  }

  private void fill(Lineage lineage, LsnRange wanted) {
    window.reserve((int) (wanted.end() - wanted.start()));
    filled = List.of();
    forEachRun(lineage, wanted, (run, part) -> place(run, part, wanted.start()));
    List<LsnRange> missing = wanted.without(filled);
    if (!missing.isEmpty()) {
      throw notWhereIndexed(lineage, missing.get(0));
    }
  }

  private void place(LogRecord run, LsnRange part, long windowLsn) {
    WalAddress address = requireNonNull(WalAddress.ofKey(run.key()));
    byte[] value = requireNonNull(run.value());
    for (LsnRange earlier : filled) {
      LsnRange both = earlier.within(part);
      int differs =
          both.isEmpty() ? -1 : mismatch(both, window.array(), windowLsn, value, address.lsn());
      if (differs >= 0) {
        throw new DamagedException(
            "%s holds two versions of the WAL at %s on timeline %d, the later at offset %d; two servers have written that timeline"
                .formatted(
                    partition.topic(),
                    Lsn.format(both.start() + differs),
                    address.timeline(),
                    run.offset()));
      }
    }
    System.arraycopy(
        value,
        (int) (part.start() - address.lsn()),
        window.array(),
        (int) (part.start() - windowLsn),
        (int) (part.end() - part.start()));
    if (filled.size() == 1 && filled.get(0).end() == part.start()) {
      filled = List.of(new LsnRange(filled.get(0).start(), part.end()));
    } else {
      filled = LsnRange.merge(Stream.concat(filled.stream(), Stream.of(part)).toList());
    }
  }

  /** How far into a range two arrays first differ, given the LSN at which each begins; or -1. */
  public static int mismatch(LsnRange range, byte[] one, long oneLsn, byte[] other, long otherLsn) {
    return Arrays.mismatch(
        one,
        (int) (range.start() - oneLsn),
        (int) (range.end() - oneLsn),
        other,
        (int) (range.start() - otherLsn),
        (int) (range.end() - otherLsn));
  }

  /** Hands over each of the lineage's runs that holds some of the range, with the part it holds. */
  private void forEachRun(
      Lineage lineage, LsnRange wanted, BiConsumer<LogRecord, LsnRange> action) {
    long offset = 0;
    for (Logs.Range offsets : offsetsOf(lineage, wanted)) {
      for (offset = Math.max(offset, offsets.start()); offset < offsets.end(); ) {
        fetch(offset);
        long end = Math.min(nextOffset, offsets.end());
        for (LogRecord record : chunk) {
          WalAddress address =
              record.offset() < offset || record.offset() >= end
                  ? null
                  : WalAddress.ofKey(record.key());
          if (address != null && record.value() != null) {
            long endLsn =
                Math.min(
                    address.lsn() + record.value().length, lineage.sharedUntil(address.timeline()));
            LsnRange part = new LsnRange(address.lsn(), endLsn).within(wanted);
            if (!part.isEmpty()) {
              action.accept(record, part);
            }
          }
        }
        offset = end;
      }
    }
  }

  private static List<Logs.Range> offsetsOf(Lineage lineage, LsnRange wanted) {
    List<Logs.Range> offsets = new ArrayList<>();
    for (Lineage.Piece piece : lineage.pieces()) {
      LsnRange part = piece.range().within(wanted);
      if (!part.isEmpty()) {
        WalExtent extent = piece.extent();
        // No run crosses a step, so the one at the next step has nothing of this part.
        long nextStep = ((part.end() - 1) / WalExtent.STEP_BYTES + 1) * WalExtent.STEP_BYTES;
        long end = nextStep < extent.endLsn() ? extent.offsetBefore(nextStep) : extent.endOffset();
        offsets.add(new Logs.Range(extent.offsetBefore(part.start()), end));
      }
    }
    offsets.sort(Comparator.comparingLong(Logs.Range::start));
    return offsets;
  }

  /** Makes the chunk one that accounts for that offset. */
  private void fetch(long offset) {
    Scan current = scan;
    if (current == null || offset < chunkOffset || offset > nextOffset) {
      current = new Scan(reader, partition, offset, Long.MAX_VALUE);
      scan = current;
      chunkOffset = offset;
      nextOffset = offset;
    }
    while (offset >= nextOffset) {
      Chunk next = requireNonNull(current.nextChunk());
      chunk = next.records();
      chunkOffset = nextOffset;
      nextOffset = next.nextOffset();
    }
  }

  private DamagedException notWhereIndexed(Lineage lineage, LsnRange range) {
    return new DamagedException(
        "the WAL from %s on timeline %d is not where the catalog of %s says"
            .formatted(range, lineage.timeline(), partition.topic()));
  }

  /** Leaves the log reader to others. It may be used again. */
  @Override
  public void close() {
    if (scan != null) {
      scan.close();
      scan = null;
    }
    chunk = List.of();
  }
}
