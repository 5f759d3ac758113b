package io.walpress.keeper;

import static java.util.Objects.requireNonNullElse;

import io.walpress.catalog.Catalog;
import io.walpress.catalog.Mark;
import io.walpress.frame.Frame;
import io.walpress.frame.LogRecord;
import io.walpress.seek.LogReader;
import io.walpress.seek.OutsideLogException;
import io.walpress.seek.Scan;
import io.walpress.seek.StoredLog;
import io.walpress.seek.UnreadableException;
import io.walpress.topics.Logs;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whether Kafka has lost the end of a partition's raw records or frames while no job was
 * looking. Either loss shows in the last raw record below the mark, which the frames then lack. For
 * one thread at a time.
 */
final class Seam {
  sealed interface Finding {}

  /** The frames hold that record, or there is none to compare. */
  record Sound() implements Finding {}

  /** The raw partition has lost records below the mark, and may have others in their place. */
  record Shrunk() implements Finding {}

  /** Frames below the mark are lost, and the raw records from that offset on can replace them. */
  record FramesLost(long offset, UnreadableException cause) implements Finding {}

  /** Stands for a record, which may be too large to hold twice. */
  private record Witness(long offset, int hash) {
    static Witness of(LogRecord record) {
      return new Witness(record.offset(), record.hashCode());
    }
  }

  private final LogReader frames;
  private final Logs logs;
  private final StoredLog log;
  private final TopicPartition partition;

  /** Takes a reader of frames alone, which is reading no partition. */
  Seam(LogReader frames, TopicPartition partition) {
    this.frames = frames;
    this.logs = frames.logs();
    this.log = frames.log(partition.topic());
    this.partition = partition;
  }

  Finding check(Mark mark) {
    Logs.Range raw = logs.range(partition);
    if (raw.end() < mark.offset()) {
      return new Shrunk();
    }
    long floor = Math.max(raw.start(), mark.origin());
    if (floor >= mark.offset()) {
      return new Sound();
    }
    Catalog catalog = log.catalog().refresh();
    Long reused = catalog.table().get(Catalog.REUSED, partition.partition());
    floor = Math.max(floor, requireNonNullElse(reused, 0L));
    floor = Math.max(floor, catalog.trim(partition.partition()).startOffset());
    Witness witness = lastRaw(floor, mark.offset());
    return witness == null ? new Sound() : compare(witness, floor);
  }

  private Finding compare(Witness witness, long floor) {
    try (Scan scan = new Scan(frames, partition, witness.offset(), witness.offset() + 1)) {
      LogRecord stored = scan.next();
      return stored != null && Witness.of(stored).equals(witness) ? new Sound() : new Shrunk();
    } catch (OutsideLogException trimmedMeanwhile) {
      return new Sound();
    } catch (UnreadableException e) {
      Frame last = log.frames(partition.partition()).last();
      long lastSpan = last == null ? floor : last.header().spanFirstOffset();
      return new FramesLost(Math.max(floor, Math.min(lastSpan, witness.offset())), e);
    }
  }

  /** Looks ever further back, since transactions and compaction leave offsets without a record. */
  private @Nullable Witness lastRaw(long floor, long end) {
    Witness last = null;
    for (long to = end; last == null && to > floor; ) {
      long from = Math.max(floor, to - 2 * (end - to) - 1);
      for (long offset = from; offset < to; ) {
        Logs.Slice slice = logs.read(partition, offset);
        if (slice.outOfRange()) {
          return null;
        }
        for (LogRecord record : slice.records()) {
          last = record.offset() < to ? Witness.of(record) : last;
        }
        offset = slice.next();
      }
      to = from;
    }
    return last;
  }
}
