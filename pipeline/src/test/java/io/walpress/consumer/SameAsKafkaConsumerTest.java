package io.walpress.consumer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.walpress.frame.LogRecord;
import io.walpress.frame.TestLogs;
import io.walpress.job.EmbeddedJob;
import io.walpress.job.TestJobs;
import io.walpress.topics.Cluster;
import io.walpress.topics.KafkaLogs;
import io.walpress.topics.KafkaRecords;
import io.walpress.topics.TestKafka;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndTimestamp;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.junit.jupiter.api.Test;

/** The same seeded calls go to both consumers, on a log that is part frames and part raw tail. */
class SameAsKafkaConsumerTest {
  private static final long SEED = 11;

  private final Cluster cluster = TestKafka.cluster();
  private final Random random = new Random(SEED);
  private final List<TopicPartition> partitions = new ArrayList<>();
  private final List<Long> times = new ArrayList<>();

  @Test
  void sameCallsGiveSameRecords() {
    TopicPartition transactional = new TopicPartition(TestKafka.newTopic(1, keep("delete")), 0);
    TopicPartition compacted = new TopicPartition(TestKafka.newTopic(1, keep("compact")), 0);
    TopicPartition stamped =
        new TopicPartition(
            TestKafka.newTopic(1, Map.of("message.timestamp.type", "LogAppendTime")), 0);
    partitions.addAll(List.of(transactional, compacted, stamped));
    produceInTransactions(transactional);
    produceAndCompact(compacted);
    TestKafka.produce(cluster, stamped, records(300));
    String topics = String.join(",", partitions.stream().map(TopicPartition::topic).toList());
    try (EmbeddedJob _ =
        TestJobs.start(cluster, "--topic", topics, "--boundary", "32KiB", "--frame", "4KiB")) {
      partitions.forEach(partition -> TestJobs.awaitMark(cluster, partition));
    }
    produceInTransactions(transactional);
    TestKafka.produce(cluster, stamped, records(100));

    try (Consumer<byte[], byte[]> kafka = new KafkaConsumer<>(properties("plain"));
        Consumer<byte[], byte[]> ours = new WalpressConsumer<>(properties("ours"))) {
      List.of(kafka, ours).forEach(consumer -> consumer.assign(partitions));
      for (int call = 0; call < 150; call++) {
        Function<Consumer<byte[], byte[]>, Object> next = nextCall(kafka);
        assertThat(next.apply(ours))
            .as("seed %d, call %d", SEED, call)
            .isEqualTo(next.apply(kafka));
      }
    }
  }

  /** A call, which ends by reading so that what it did to the position shows. */
  private Function<Consumer<byte[], byte[]>, Object> nextCall(Consumer<byte[], byte[]> kafka) {
    TopicPartition partition = partitions.get(random.nextInt(partitions.size()));
    List<TopicPartition> just = List.of(partition);
    long offset = random.nextLong(kafka.endOffsets(just).get(partition) + 1);
    long time = times.get(random.nextInt(times.size())) + random.nextInt(3) - 1;
    int count = random.nextInt(10) == 0 ? 2000 : random.nextInt(40);
    int kind = random.nextInt(10);
    return consumer -> {
      List<Object> seen = new ArrayList<>();
      switch (kind) {
        case 0 -> consumer.seekToBeginning(just);
        case 1 -> consumer.seekToEnd(just);
        case 2 -> seen.add(List.of(consumer.beginningOffsets(just), consumer.endOffsets(just)));
        case 3, 4 -> seen.add(firstCommittedAt(consumer, partition, time));
        case 5 -> {
          consumer.seek(partition, offset);
          consumer.commitSync();
          seen.add(consumer.committed(Set.of(partition)).get(partition).offset());
        }
        default -> consumer.seek(partition, offset);
      }
      seen.add(consumer.position(partition));
      seen.add(read(consumer, partition, count));
      return seen;
    };
  }

  /** Kafka's own lookup may name an aborted record; both lead to the same first record to read. */
  private static Object firstCommittedAt(
      Consumer<byte[], byte[]> consumer, TopicPartition partition, long time) {
    OffsetAndTimestamp found = consumer.offsetsForTimes(Map.of(partition, time)).get(partition);
    if (found != null && consumer instanceof KafkaConsumer) {
      consumer.seek(partition, found.offset());
      found =
          read(consumer, partition, Integer.MAX_VALUE).stream()
              .filter(record -> record.timestamp() >= time)
              .map(record -> new OffsetAndTimestamp(record.offset(), record.timestamp()))
              .findFirst()
              .orElse(null);
    }
    consumer.seek(partition, found == null ? 0 : found.offset());
    return String.valueOf(found);
  }

  /** Polls for that many records or to the end, and leaves the position just after them. */
  private static List<LogRecord> read(
      Consumer<byte[], byte[]> consumer, TopicPartition partition, int count) {
    consumer.pause(consumer.assignment());
    consumer.resume(List.of(partition));
    long end = consumer.endOffsets(List.of(partition)).get(partition);
    List<LogRecord> records = new ArrayList<>();
    while (records.size() < count && consumer.position(partition) < end) {
      for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMillis(20))) {
        assertThat(record.topic()).isEqualTo(partition.topic());
        assertThat(record.serializedValueSize())
            .isEqualTo(record.value() == null ? -1 : record.value().length);
        records.add(KafkaRecords.toLogRecord(record));
      }
    }
    if (count > 0 && records.size() >= count) {
      consumer.seek(partition, records.get(count - 1).offset() + 1);
    }
    return records.subList(0, Math.min(count, records.size()));
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Ending the transaction reports failures.
  private void produceInTransactions(TopicPartition partition) {
    try (Producer<byte[], byte[]> producer =
        cluster.newProducer(
            "none", Map.of("transactional.id", partition.topic(), "retry.backoff.ms", 5))) {
      producer.initTransactions();
      for (int i = 0; i < 12; i++) {
        producer.beginTransaction();
        records(1 + random.nextInt(80))
            .forEach(record -> producer.send(KafkaRecords.toProducerRecord(partition, record)));
        producer.flush();
        if (i % 3 == 2) {
          producer.abortTransaction();
        } else {
          producer.commitTransaction();
        }
      }
    }
  }

  /** Later records roll the segment, after which the cleaner gets to those before them. */
  private void produceAndCompact(TopicPartition partition) {
    List<LogRecord> keyed = new ArrayList<>();
    for (LogRecord record : records(600)) {
      byte[] key = ("row" + random.nextInt(200)).getBytes(UTF_8);
      keyed.add(
          new LogRecord(
              0,
              Math.max(1, record.timestamp()),
              record.timeType(),
              key,
              record.headers(),
              record.value()));
    }
    TestKafka.produce(cluster, partition, keyed);
    try (Producer<byte[], byte[]> producer = cluster.newProducer("none", Map.of());
        KafkaLogs logs = new KafkaLogs(cluster)) {
      byte[] key = "last".getBytes(UTF_8);
      cluster.await(producer.send(new ProducerRecord<>(partition.topic(), key, key)));
      TestJobs.until(() -> {
        List<LogRecord> left = TestKafka.readAll(logs, partition);
        return left.stream().map(record -> new String(record.key(), UTF_8)).distinct().count()
            == left.size();
      });
    }
  }

  private List<LogRecord> records(int count) {
    List<LogRecord> records = TestLogs.records(random, count, TestLogs.lines(random, 30_000));
    records.removeIf(record -> record.timestamp() < 0);
    records.forEach(record -> times.add(record.timestamp()));
    return records;
  }

  private static Map<String, String> keep(String policy) {
    return Map.of(
        "cleanup.policy", policy,
        "retention.ms", "-1",
        "segment.ms", "86400000",
        "min.cleanable.dirty.ratio", "0");
  }

  private Map<String, Object> properties(String group) {
    Map<String, Object> properties = new HashMap<>();
    properties.put("bootstrap.servers", TestKafka.bootstrapServer());
    properties.put("group.id", group);
    properties.put("enable.auto.commit", false);
    properties.put("auto.offset.reset", "earliest");
    properties.put("isolation.level", "read_committed");
    properties.put("fetch.max.wait.ms", 5);
    properties.put("max.poll.records", 50);
    properties.put("key.deserializer", ByteArrayDeserializer.class);
    properties.put("value.deserializer", ByteArrayDeserializer.class.getName());
    return properties;
  }
}
