package io.walpress.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.walpress.codec.Header;
import io.walpress.frame.LogRecord;
import io.walpress.topics.Cluster;
import io.walpress.topics.KafkaRecords;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.TopicPartition;

/** Writes to a new topic, at a steady rate, records that follow from their partition and offset. */
final class Load {
  static final int PARTITIONS = 4;

  private static final long FIRST_TIME = 1_700_000_000_000L;

  /** It outlasts any outage, so that no record is dropped and each gets the offset meant for it. */
  private static final Map<String, Integer> PATIENT =
      Map.of(
          "delivery.timeout.ms",
          Integer.MAX_VALUE,
          "max.block.ms",
          Integer.MAX_VALUE,
          "max.in.flight.requests.per.connection",
          1,
          "linger.ms",
          100,
          "batch.size",
          256 << 10);

  private final Producer<byte[], byte[]> producer;
  private final CompletableFuture<Long> written;
  private volatile long leastRecords = Long.MAX_VALUE;
  private volatile String failure;

  Load(Cluster cluster, String topic, int recordsPerSecond) {
    producer = cluster.newProducer("lz4", PATIENT);
    written = CompletableFuture.supplyAsync(() -> write(topic, recordsPerSecond), Threads::start);
  }

  /** Change events, with some lacking a key or a value, and a few far larger than a frame. */
  static LogRecord record(int partition, long offset) {
    SplittableRandom random = new SplittableRandom(offset * PARTITIONS + partition);
    long time = FIRST_TIME + 7 * offset - random.nextInt(50);
    byte[] token = new byte[random.nextInt(20_000) == 0 ? 200_000 : 8];
    random.nextBytes(token);
    String key = "account-" + random.nextInt(5000);
    String value =
        "{\"op\":\"%s\",\"lsn\":%d,\"account\":\"%s\",\"balance\":%d,\"token\":\"%s\"}"
            .formatted(
                random.nextInt(4) == 0 ? "c" : "u",
                96 * offset + partition,
                key,
                random.nextInt(100_000),
                HexFormat.of().formatHex(token));
    return new LogRecord(
        offset,
        time,
        LogRecord.TimeType.CREATE,
        random.nextInt(10) == 0 ? null : key.getBytes(UTF_8),
        random.nextBoolean() ? List.of() : List.of(new Header("origin", key.getBytes(UTF_8))),
        random.nextInt(100) == 0 ? null : value.getBytes(UTF_8));
  }

  private long write(String topic, int recordsPerSecond) {
    long startNanos = System.nanoTime();
    long offset = 0;
    try (producer) {
      for (; offset * PARTITIONS < leastRecords; offset++) {
        for (int partition = 0; partition < PARTITIONS; partition++) {
          send(new TopicPartition(topic, partition), offset);
        }
        if (leastRecords == Long.MAX_VALUE && offset % 25 == 0) {
          long dueNanos = startNanos + offset * PARTITIONS * 1_000_000_000L / recordsPerSecond;
          LockSupport.parkNanos(dueNanos - System.nanoTime());
        }
      }
    }
    return offset;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The callback has the result.
  private synchronized void send(TopicPartition partition, long offset) {
    producer.send(
        KafkaRecords.toProducerRecord(partition, record(partition.partition(), offset)),
        (stored, error) -> {
          if (failure == null && (error != null || stored.offset() != offset)) {
            failure = partition + "@" + offset + " came to " + (error == null ? stored : error);
          }
        });
  }

  /**
   * Runs the action with no record in flight. Kafka can store a batch twice that is in flight when
   * all its brokers die, idempotence or not, and then offsets no longer say what they hold.
   */
  synchronized void betweenRecords(Runnable action) {
    producer.flush();
    action.run();
  }

  /** Ends once that many records are stored, and returns the end offset of every partition. */
  long finish(long records) {
    leastRecords = records;
    long endOffset = written.join();
    assertThat(failure).as("what Kafka did with the load").isNull();
    return endOffset;
  }
}
