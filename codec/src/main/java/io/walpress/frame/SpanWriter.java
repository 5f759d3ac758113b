package io.walpress.frame;

import static java.util.Objects.requireNonNull;

import io.walpress.codec.Batch;
import io.walpress.codec.Codec;
import io.walpress.codec.Column;
import io.walpress.codec.WalpressException;
import io.walpress.codec.wal.WalAddress;
import java.util.List;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Cuts one partition's records into frames and spans, by size. Time is its caller's business. For
 * one thread at a time.
 */
public final class SpanWriter implements AutoCloseable {
  /** The most that a record's stamps and lengths add to a frame. */
  static final int BYTES_PER_RECORD = Stamps.MAX_BYTES_PER_RECORD + 15;

  /** What a writer needs from its surroundings. */
  public interface Host {
    /** The dictionary for a span that begins now, which is already durably stored. */
    @Nullable Dictionary dictionary();

    /** Takes a finished frame that holds {@code rawBytes} of keys, headers and values. */
    void emit(byte[] frame, Codec codec, int rawBytes);
  }

  private final Contexts contexts;
  private final Settings settings;
  private final Host host;
  private final long topicId;
  private final Object series = new Object();
  private Stamps stamps = new Stamps();
  private Batch batch = new Batch();
  private @Nullable SpanEncoder span;
  private long spanId;
  private long spanBytes;
  private long writtenOffset;
  private long endOffset;
  private long maxTime;

  /**
   * Begins to write.
   *
   * @param random draws the first span id, which tells this writer from every other
   * @param firstOffset where the first span begins
   * @param maxTime the highest timestamp below {@code firstOffset}, or -1
   */
  public SpanWriter(
      Contexts contexts,
      Settings settings,
      Host host,
      RandomGenerator random,
      long topicId,
      long firstOffset,
      long maxTime) {
    this.contexts = contexts;
    this.settings = settings;
    this.host = host;
    // Positive, with room to count up, so that it never becomes 0.
    this.spanId = random.nextLong() >>> 2;
    this.topicId = topicId;
    this.writtenOffset = firstOffset;
    this.endOffset = firstOffset;
    this.maxTime = maxTime;
  }

  /** Takes the next record. The offsets that it skips are holes. */
  public void append(LogRecord record) {
    long bytes = record.bytes();
    if (bytes > LogRecord.MAX_BYTES) {
      throw new WalpressException(
          "the record at offset %d has %d bytes, above the limit of %d MiB"
              .formatted(record.offset(), bytes, LogRecord.MAX_BYTES >> 20));
    }
    WalAddress address = WalAddress.ofKey(record.key());
    if (address != null && address.lsn() % settings.boundaryBytes() == 0) {
      endSpan();
    }
    advanceTo(record.offset());
    if (bytes > settings.frameBytes()) {
      appendInPieces(record);
    } else {
      batch.add(record.key(), record.headers(), record.value());
      stamp(record);
    }
    endOffset = record.offset() + 1;
    if (spanBytes + batch.bytes() >= settings.boundaryBytes()) {
      endSpan();
    } else if (isFull()) {
      flush();
    }
  }

  /** Accounts for the offsets below {@code offset}: those that were not appended are holes. */
  public void advanceTo(long offset) {
    if (offset < endOffset) {
      throw new IllegalArgumentException("offset " + offset + " comes after " + endOffset);
    }
    endOffset = offset;
  }

  /** One past the last offset taken. */
  public long endOffset() {
    return endOffset;
  }

  public long maxTime() {
    return maxTime;
  }

  /** Whether some offsets are taken but in no frame yet. */
  public boolean hasPending() {
    return endOffset > writtenOffset;
  }

  public boolean hasOpenSpan() {
    return span != null;
  }

  /** Emits what is pending as a frame; the span goes on. */
  public void flush() {
    if (hasPending()) {
      emit(false, false);
    }
  }

  /** Emits what is pending and sets a boundary. The buffers stay for the next span. */
  public void endSpan() {
    if (hasPending()) {
      emit(false, true);
    }
    closeSpan();
  }

  /** Ends the span and gives up the buffers too. */
  public void rest() {
    endSpan();
    batch = new Batch();
    stamps = new Stamps();
  }

  /** Emits a span that accounts for nothing, which shows readers that writing has got this far. */
  public void announce() {
    emit(false, true);
    closeSpan();
  }

  public long memoryBytes() {
    return batch.memoryBytes() + stamps.memoryBytes() + (span == null ? 0 : span.memoryBytes());
  }

  /** Drops what is pending. */
  @Override
  public void close() {
    closeSpan();
  }

  private boolean isFull() {
    // Stamps and lengths count at their worst, so that even a stored frame keeps to its limit.
    return batch.bytes() + (long) batch.count() * BYTES_PER_RECORD >= settings.frameBytes()
        || batch.count() == Batch.MAX_RECORDS;
  }

  private void stamp(LogRecord record) {
    stamps.add(record.offset(), record.timestamp(), record.timeType());
    maxTime = Math.max(maxTime, record.timestamp());
  }

  /** Emits all but the record's last piece, which it leaves pending. */
  private void appendInPieces(LogRecord record) {
    if (batch.count() > 0) {
      flush();
    }
    Batch small = new Batch();
    small.add(null, record.headers(), null);
    byte[][] fields = {
      record.key(),
      record.headers().isEmpty() ? null : small.headers().data().toArray(),
      record.value()
    };
    // Equal pieces near the frame size, so that no scrap is left over for a frame of its own.
    long count = Math.round((double) record.bytes() / settings.frameBytes());
    int pieceBytes = (int) (record.bytes() / count + 1);
    int[] taken = new int[fields.length];
    List<Column> columns = batch.columns();
    for (boolean first = true; ; first = false) {
      boolean more = false;
      for (int i = 0; i < fields.length; i++) {
        byte[] field = fields[i];
        int left = field == null ? 0 : field.length - taken[i];
        int length = Math.min(left, pieceBytes - batch.bytes());
        if (field == null || (length == 0 && !first)) {
          columns.get(i).addLength(Column.NULL);
        } else {
          columns.get(i).add(field, taken[i], length);
        }
        taken[i] += length;
        more |= length < left;
      }
      stamp(record);
      if (!more) {
        return;
      }
      emit(true, false);
    }
  }

  private void emit(boolean piece, boolean last) {
    if (span == null) {
      SpanStart from = new SpanStart(series, host.dictionary());
      span = new SpanEncoder(contexts, settings, from, ++spanId, topicId, writtenOffset);
    }
    byte[] frame = span.encode(batch, stamps, endOffset, maxTime, piece, last);
    int rawBytes = batch.bytes();
    spanBytes += rawBytes;
    writtenOffset = endOffset;
    batch.clear();
    stamps.clear();
    host.emit(frame, requireNonNull(span.codec()), rawBytes);
    if (spanBytes == 0) {
      // The codec was picked with nothing to go by, so the next records get a span of their own.
      closeSpan();
    }
  }

  private void closeSpan() {
    if (span != null) {
      span.close();
      span = null;
    }
    spanBytes = 0;
  }
}
