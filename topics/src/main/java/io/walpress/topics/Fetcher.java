package io.walpress.topics;

import io.walpress.frame.LogRecord;
import io.walpress.topics.Logs.Slice;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;

/**
 * A consumer that is told at each poll which partitions to read and from where. Those not wanted
 * stay assigned and paused, which keeps what was fetched ahead and spares a metadata refresh.
 */
final class Fetcher implements AutoCloseable {
  private static final long UNKNOWN = -1;

  private final Consumer<byte[], byte[]> consumer;
  private final Map<TopicPartition, Long> positions = new HashMap<>();
  private Set<TopicPartition> active = Set.of();
  private boolean reassign;

  Fetcher(Consumer<byte[], byte[]> consumer) {
    this.consumer = consumer;
  }

  Consumer<byte[], byte[]> consumer() {
    return consumer;
  }

  Map<TopicPartition, Slice> poll(Map<TopicPartition, Long> wanted, Duration timeout) {
    aim(wanted);
    Map<TopicPartition, Slice> slices = new HashMap<>();
    try {
      ConsumerRecords<byte[], byte[]> polled = consumer.poll(timeout);
      polled
          .nextOffsets()
          .forEach((partition, next) -> {
            positions.put(partition, next.offset());
            slices.put(
                partition, new Slice(convert(polled.records(partition)), next.offset(), false));
          });
    } catch (OffsetOutOfRangeException e) {
      for (TopicPartition partition : e.partitions()) {
        // While it is assigned, even paused, the consumer would throw for it again.
        release(partition);
        Long offset = wanted.get(partition);
        if (offset != null) {
          slices.put(partition, Slice.outOfRange(offset));
        }
      }
      return slices.isEmpty() ? poll(wanted, timeout) : slices;
    }
    return slices;
  }

  /** Assigns the partition in place of the others of its topic. */
  void keepOnly(TopicPartition partition) {
    reassign |=
        positions
            .keySet()
            .removeIf(other -> other.topic().equals(partition.topic()) && !other.equals(partition));
  }

  void release(TopicPartition partition) {
    reassign |= positions.remove(partition) != null;
  }

  /** Makes exactly these partitions active, each at its offset. */
  void aim(Map<TopicPartition, Long> wanted) {
    for (TopicPartition partition : wanted.keySet()) {
      reassign |= positions.putIfAbsent(partition, UNKNOWN) == null;
    }
    if (reassign) {
      consumer.assign(positions.keySet());
    }
    if (reassign || !active.equals(wanted.keySet())) {
      consumer.pause(positions.keySet());
      consumer.resume(wanted.keySet());
      active = new HashSet<>(wanted.keySet());
    }
    reassign = false;
    wanted.forEach((partition, offset) -> {
      if (!offset.equals(positions.put(partition, offset))) {
        consumer.seek(partition, offset);
      }
    });
  }

  private static List<LogRecord> convert(List<ConsumerRecord<byte[], byte[]>> polled) {
    List<LogRecord> records = new ArrayList<>(polled.size());
    for (ConsumerRecord<byte[], byte[]> record : polled) {
      records.add(KafkaRecords.toLogRecord(record));
    }
    return records;
  }

  @Override
  public void close() {
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }
}
