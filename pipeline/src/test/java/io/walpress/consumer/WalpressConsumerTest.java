package io.walpress.consumer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.walpress.frame.LogRecord;
import io.walpress.job.EmbeddedJob;
import io.walpress.job.TestJobs;
import io.walpress.topics.Cluster;
import io.walpress.topics.KafkaLogs;
import io.walpress.topics.TestKafka;
import io.walpress.topics.TopicSetup;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.NoOffsetForPartitionException;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RecordDeserializationException;
import org.apache.kafka.common.errors.WakeupException;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** On a topic of two partitions whose raw records are gone. Each value is its own offset. */
class WalpressConsumerTest {
  private static final int RECORDS = 3000;
  private static final Duration WAIT = Duration.ofMillis(50);
  private static final String TOPIC = TestKafka.newName();
  private static final TopicPartition FIRST = new TopicPartition(TOPIC, 0);
  private static final TopicPartition SECOND = new TopicPartition(TOPIC, 1);

  @BeforeAll
  static void compressAndDropRaw() {
    Cluster cluster = TestKafka.cluster();
    try (KafkaLogs logs = new KafkaLogs(cluster)) {
      new TopicSetup(logs).createIfMissing(TOPIC, 2);
    }
    List<LogRecord> records =
        IntStream.range(0, RECORDS)
            .mapToObj(i -> String.valueOf(i).getBytes(UTF_8))
            .map(value -> new LogRecord(0, -1, LogRecord.TimeType.CREATE, null, List.of(), value))
            .toList();
    List.of(FIRST, SECOND).forEach(partition -> TestKafka.produce(cluster, partition, records));
    try (EmbeddedJob _ =
        TestJobs.start(cluster, "--topic", TOPIC, "--keep-raw", "0", "--frame", "8KiB")) {
      List.of(FIRST, SECOND).forEach(partition -> TestJobs.awaitRawDeleted(cluster, partition));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"classic", "consumer"})
  void groupOfTwoRebalancesAndResumesFromItsCommits(String protocol) {
    Map<String, Object> group = new HashMap<>();
    group.putAll(Map.of("group.id", "two-" + protocol, "group.protocol", protocol));
    group.put("max.poll.records", 3);
    if (protocol.equals("classic")) {
      group.put("heartbeat.interval.ms", 100);
    }
    Map<Integer, List<Long>> seen = Map.of(0, new ArrayList<>(), 1, new ArrayList<>());
    try (Consumer<String, String> one = consumer(group)) {
      one.subscribe(List.of(TOPIC));
      while (seen.get(0).size() + seen.get(1).size() < 100) {
        pollInto(one, seen);
      }
      try (Consumer<String, String> two = consumer(group)) {
        two.subscribe(Pattern.compile(TOPIC + "(\\..*)?"));
        TestJobs.until(() -> {
          pollInto(one, seen);
          pollInto(two, seen);
          return one.assignment().size() == 1 && two.assignment().size() == 1;
        });
        for (int i = 0; i < 20; i++) {
          pollInto(one, seen);
          pollInto(two, seen);
        }
      }
    }
    assertThat(seen.get(0).size() + seen.get(1).size()).isLessThan(2 * RECORDS);

    group.put("max.poll.records", 500);
    try (Consumer<String, String> later = consumer(group)) {
      later.subscribe(List.of(TOPIC));
      while (seen.get(0).size() < RECORDS || seen.get(1).size() < RECORDS) {
        pollInto(later, seen);
      }
    }
    List<Long> all = LongStream.range(0, RECORDS).boxed().toList();
    assertThat(seen).isEqualTo(Map.of(0, all, 1, all));
  }

  @Test
  void withoutAResetPolicyMissingAndOutlyingPositionsFailAsInKafka() {
    try (Consumer<String, String> consumer = consumer(Map.of("auto.offset.reset", "none"))) {
      consumer.assign(List.of(FIRST));
      assertThatThrownBy(() -> consumer.poll(WAIT))
          .isInstanceOf(NoOffsetForPartitionException.class);
      consumer.seek(FIRST, RECORDS + 1);
      assertThatThrownBy(() -> consumer.poll(Duration.ofSeconds(30)))
          .isInstanceOf(OffsetOutOfRangeException.class)
          .hasMessageContaining("holds offsets 0 to 2999");
      assertThatThrownBy(() -> consumer.seek(SECOND, 0)).isInstanceOf(IllegalStateException.class);
    }
  }

  @Test
  void recordThatCannotBeDeserializedComesAfterThoseBeforeItAndCanBeSkipped() {
    Deserializer<String> picky =
        (topic, bytes) -> String.valueOf(7 / (Integer.parseInt(new String(bytes, UTF_8)) - 7));
    try (Consumer<String, String> consumer =
        new WalpressConsumer<>(properties(Map.of()), new StringDeserializer(), picky)) {
      consumer.assign(List.of(FIRST));
      assertThat(consumer.poll(Duration.ofSeconds(30)).count()).isEqualTo(7);
      assertThatThrownBy(() -> consumer.poll(WAIT))
          .isInstanceOfSatisfying(
              RecordDeserializationException.class, e -> assertThat(e.offset()).isEqualTo(7));
      consumer.seek(FIRST, 8);
      assertThat(consumer.poll(Duration.ofSeconds(30)).records(FIRST).get(0).offset()).isEqualTo(8);
    }
  }

  @Test
  void wakeupEndsOnePollOnly() {
    try (Consumer<String, String> consumer = consumer(Map.of("auto.offset.reset", "latest"))) {
      consumer.assign(List.of(FIRST));
      CompletableFuture.delayedExecutor(300, TimeUnit.MILLISECONDS).execute(consumer::wakeup);
      assertThatThrownBy(() -> consumer.poll(Duration.ofDays(1)))
          .isInstanceOf(WakeupException.class);
      consumer.seek(FIRST, 10);
      assertThat(consumer.poll(Duration.ofSeconds(30)).records(FIRST).get(0).value())
          .isEqualTo("10");
    }
  }

  @Test
  void exampleReadsTheHistory() {
    List<String> lines = new ArrayList<>();
    ReadHistory.read(TestKafka.bootstrapServer(), TOPIC, Instant.EPOCH, lines::add);
    assertThat(lines).hasSize(2 * RECORDS).contains("0@0 0", "1@2999 2999");
  }

  private static void pollInto(Consumer<String, String> consumer, Map<Integer, List<Long>> seen) {
    for (ConsumerRecord<String, String> record : consumer.poll(WAIT)) {
      seen.get(record.partition()).add(Long.parseLong(record.value()));
    }
  }

  private static Consumer<String, String> consumer(Map<String, Object> more) {
    return new WalpressConsumer<>(
        properties(more), new StringDeserializer(), new StringDeserializer());
  }

  private static Map<String, Object> properties(Map<String, Object> more) {
    Map<String, Object> properties = new HashMap<>();
    properties.put("bootstrap.servers", TestKafka.bootstrapServer());
    properties.put("auto.offset.reset", "earliest");
    properties.putAll(more);
    return properties;
  }
}
