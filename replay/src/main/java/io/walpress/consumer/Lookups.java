package io.walpress.consumer;

import io.walpress.frame.LogRecord;
import io.walpress.seek.LogReader;
import io.walpress.seek.Scan;
import io.walpress.topics.Logs;
import java.time.Duration;
import java.util.function.ToLongFunction;
import org.apache.kafka.clients.consumer.OffsetAndTimestamp;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Answers questions about offsets, without moving the consumer. */
final class Lookups implements AutoCloseable {
  private static final String BY_DURATION = "by_duration:";

  private final LogReader reader;

  Lookups(Logs logs) {
    this.reader = new LogReader(logs);
  }

  long beginning(TopicPartition partition) {
    return range(partition).start();
  }

  long end(TopicPartition partition) {
    return range(partition).end();
  }

  @Nullable OffsetAndTimestamp atTime(TopicPartition partition, long time) {
    if (time < 0) {
      throw new IllegalArgumentException("the time for " + partition + " is negative: " + time);
    }
    LogRecord record = Scan.firstAtOrAfter(reader, partition, time);
    return record == null ? null : new OffsetAndTimestamp(record.offset(), record.timestamp());
  }

  /** What a valid {@code auto.offset.reset} says, or null for none. */
  @Nullable ToLongFunction<TopicPartition> reset(String strategy) {
    if (strategy.startsWith(BY_DURATION)) {
      long millis = Duration.parse(strategy.substring(BY_DURATION.length())).toMillis();
      return partition -> fromTime(partition, System.currentTimeMillis() - millis);
    }
    return switch (strategy) {
      case "earliest" -> this::beginning;
      case "latest" -> this::end;
      default -> null;
    };
  }

  /** The first offset from that time on, or the end. */
  private long fromTime(TopicPartition partition, long time) {
    long end = end(partition);
    OffsetAndTimestamp found = atTime(partition, Math.max(0, time));
    return found == null ? end : found.offset();
  }

  private Logs.Range range(TopicPartition partition) {
    return reader.log(partition.topic()).range(partition.partition());
  }

  @Override
  public void close() {
    reader.close();
  }
}
