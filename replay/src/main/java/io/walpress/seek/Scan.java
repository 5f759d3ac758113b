package io.walpress.seek;

import io.walpress.frame.LogRecord;
import io.walpress.topics.Logs;
import io.walpress.topics.UnavailableException;
import java.time.Duration;
import java.util.Collections;
import java.util.Iterator;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * The records of one partition between two offsets, which the log is known to reach. It takes over
 * a {@link LogReader} that is reading no other partition.
 */
public final class Scan implements AutoCloseable {
  /** The records exist, so a longer wait means that Kafka is down or a mirror is behind. */
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  private final LogReader reader;
  private final TopicPartition partition;
  private final long endOffset;
  private Iterator<LogRecord> records = Collections.emptyIterator();
  private long fetchedOffset;

  public Scan(LogReader reader, TopicPartition partition, long firstOffset, long endOffset) {
    this.reader = reader;
    this.partition = partition;
    this.endOffset = endOffset;
    skipTo(firstOffset);
  }

  /** The first record with a timestamp at or after {@code time}, or null if there is none. */
  public static @Nullable LogRecord firstAtOrAfter(
      LogReader reader, TopicPartition partition, long time) {
    StoredLog log = reader.log(partition.topic());
    Logs.Range range = log.range(partition.partition());
    long from = log.offsetBeforeTime(partition.partition(), time, range);
    try (Scan scan = new Scan(reader, partition, from, range.end())) {
      LogRecord record = scan.next();
      while (record != null && record.timestamp() < time) {
        record = scan.next();
      }
      return record;
    }
  }

  /** Goes on at another offset, such as the end of an {@link UnreadableException}'s range. */
  public void skipTo(long offset) {
    records = Collections.emptyIterator();
    fetchedOffset = offset;
    reader.seek(partition, offset);
  }

  /** The next record, or null at the end. */
  public @Nullable LogRecord next() {
    while (!records.hasNext()) {
      Chunk chunk = nextChunk();
      if (chunk == null) {
        return null;
      }
      records = chunk.records().iterator();
    }
    LogRecord record = records.next();
    return record.offset() < endOffset ? record : null;
  }

  /** The next chunk, which may run past the end; or null. Not to be mixed with {@link #next}. */
  public @Nullable Chunk nextChunk() {
    if (fetchedOffset >= endOffset) {
      return null;
    }
    Chunk chunk = reader.poll(PATIENCE);
    if (chunk == null) {
      throw new UnavailableException(
          "%s: offset %d did not come from %s within %d s; it is down, or a mirror that is behind"
              .formatted(partition, fetchedOffset, reader.logs(), PATIENCE.toSeconds()),
          null);
    }
    fetchedOffset = chunk.nextOffset();
    return chunk;
  }

  @Override
  public void close() {
    reader.drop(partition);
  }
}
