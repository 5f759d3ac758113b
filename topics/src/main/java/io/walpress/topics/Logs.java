package io.walpress.topics;

import io.walpress.codec.WalpressException;
import io.walpress.frame.LogRecord;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * What readers, the keeper and trimming need of Kafka; narrow, so that a simulation can stand in.
 * Reads see committed records only. A call that gets no answer throws {@link UnavailableException}.
 * For one thread at a time, apart from {@link #wakeup}.
 */
public interface Logs extends AutoCloseable {
  /**
   * A topic that exists.
   *
   * @param id differs for a topic that was deleted and created again
   */
  record Topic(long id, int partitions) {}

  /** The offsets that a partition holds: from {@code start} to just below {@code end}. */
  record Range(long start, long end) {}

  /**
   * Consecutive records of a partition.
   *
   * @param next where to read on: offsets below it that have no record are holes
   * @param outOfRange the partition does not hold the offset that was asked for, or has lost
   *     records that were read just before it
   */
  record Slice(List<LogRecord> records, long next, boolean outOfRange) {
    public static Slice outOfRange(long offset) {
      return new Slice(List.of(), offset, true);
    }
  }

  /** The topic as it was a moment ago, or null if there is none of that name. */
  @Nullable Topic describe(String topic);

  default Topic require(String topic) {
    Topic found = describe(topic);
    if (found == null) {
      throw new WalpressException("there is no topic '" + topic + "' on " + this);
    }
    return found;
  }

  /** The partition's range now. One that does not exist is empty. */
  Range range(TopicPartition partition);

  /** The partition's end with open transactions included, which {@link #range} stops short of. */
  default long highWatermark(TopicPartition partition) {
    return range(partition).end();
  }

  /** A small slice from an offset below the partition's end. It does not disturb {@link #poll}. */
  Slice read(TopicPartition partition, long offset);

  /** Streams many partitions, each from the given offset, and returns those that have news. */
  Map<TopicPartition, Slice> poll(Map<TopicPartition, Long> wanted, Duration timeout);

  /** Drops what {@link #poll} has fetched ahead for the partition. */
  void release(TopicPartition partition);

  /** The first offset with a timestamp at or after {@code time}, or null. */
  @Nullable Long offsetForTime(TopicPartition partition, long time);

  /**
   * Appends keyed values, and returns once all are durable. Null deletes a key. After a failure any
   * of them may be stored, so what depends on another entry goes in a later call.
   */
  void put(TopicPartition partition, Map<String, byte @Nullable []> entries);

  void deleteBefore(Map<TopicPartition, Long> offsets);

  /** Makes the read that is waiting, or the next one, throw Kafka's WakeupException. */
  void wakeup();

  @Override
  void close();
}
