package io.walpress.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.walpress.codec.Header;
import io.walpress.codec.text.EventSamples;
import io.walpress.frame.LogRecord;
import io.walpress.frame.LogRecord.TimeType;
import io.walpress.job.EmbeddedJob;
import io.walpress.job.TestJobs;
import io.walpress.topics.Cluster;
import io.walpress.topics.KafkaLogs;
import io.walpress.topics.TestKafka;
import io.walpress.topics.TopicNames;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The commands on topics, beside a running job. */
class TopicCommandsTest {
  private static final String PREFIX = "commands-";
  private static final long NOON = 1_772_366_400_000L;
  private static final byte[] FILE = EventSamples.lines(EventSamples.Kind.ACCESS_LOG, 1, 600_000);
  private static final List<String> LINES = new String(FILE, UTF_8).lines().toList();
  private static final Cluster CLUSTER = TestKafka.cluster();
  private static final List<LogRecord> RECORDS =
      List.of(
          record(0, NOON, null, List.of(), "\"quoted\"\n".getBytes(UTF_8)),
          record(
              1,
              NOON + 60_000,
              new byte[] {-1},
              List.of(new Header("h", null), new Header("h", new byte[0])),
              null),
          record(2, NOON + 30_000, new byte[0], List.of(), "last".getBytes(UTF_8)));
  private static EmbeddedJob job;

  @BeforeAll
  static void fillTopics() {
    for (String name : List.of("read", "trim", "lost", "train")) {
      assertThat(on(name, FILE, "ingest", "lines").err()).contains(LINES.size() + " lines");
    }
    TestKafka.createTopic(CLUSTER, PREFIX + "whole", 2, Map.of("retention.ms", "-1"));
    TestKafka.produce(CLUSTER, partition("whole", 1), RECORDS);
    job =
        TestJobs.start(
            CLUSTER, "--topic-pattern", PREFIX + ".*", "--keep-raw=0", "--boundary=4KiB");
    for (String name : List.of("read", "trim", "lost", "train")) {
      TestJobs.awaitRawDeleted(CLUSTER, partition(name, 0));
    }
    TestJobs.awaitMark(CLUSTER, partition("whole", 1));
  }

  @AfterAll
  static void stop() {
    job.close();
  }

  @Test
  void linesComeBackFromAnyOffset() {
    assertThat(on("read", "replay").bytes()).isEqualTo(FILE);
    assertThat(on("read", "replay", "--offset=1234", "--count=2").out().lines())
        .isEqualTo(LINES.subList(1234, 1236));
    assertThat(on("read", "verify").out()).contains(LINES.size() + " records", "none is missing");
    assertThat(on("read", "inspect").out()).contains("span", "total");
  }

  @Test
  void jsonHasWholeRecordsFromTheTimeOn() {
    Outcome replay = on("whole", "replay", "--format=json", "--time=2026-03-01 13:00:10+01");
    assertThat(replay.out())
        .isEqualTo(
            """
            {"topic":"commands-whole","partition":1,"offset":1,"timestamp":1772366460000,\
            "timestampType":"CreateTime","keyBase64":"/w==",\
            "headers":[{"name":"h","value":null},{"name":"h","value":""}],"value":null}
            {"topic":"commands-whole","partition":1,"offset":2,"timestamp":1772366430000,\
            "timestampType":"CreateTime","key":"","headers":[],"value":"last"}
            """);
  }

  @Test
  void anotherTopicGetsTheRecordsAsTheyWereUnlessItWouldDropThem() {
    String copy = TestKafka.newName();
    assertThat(on("whole", "replay", "--to-topic", copy).exitCode()).isZero();
    try (KafkaLogs logs = new KafkaLogs(CLUSTER)) {
      assertThat(TestKafka.readAll(logs, new TopicPartition(copy, 1))).isEqualTo(RECORDS);
    }
    String brief = TestKafka.newTopic(1, Map.of("retention.ms", "1000"));
    assertFails(on("whole", "replay", "--to-topic", brief), "older than the retention.ms");
  }

  @Test
  void followWaitsForNewRecords() {
    on("follow", "one\n".getBytes(UTF_8), "ingest", "lines");
    CompletableFuture<Outcome> follower =
        CompletableFuture.supplyAsync(() -> on("follow", "replay", "--follow", "--count=2"));
    TestJobs.awaitRawDeleted(CLUSTER, partition("follow", 0));
    on("follow", "two\n".getBytes(UTF_8), "ingest", "lines");
    assertThat(follower.join().out()).isEqualTo("one\ntwo\n");
  }

  @Test
  void mistakesGetOneClearLine() {
    assertFails(on("unknown", "replay"), "there is no topic 'commands-unknown'");
    assertFails(
        on("read", "replay", "--offset=999999"), "holds offsets 0 to " + (LINES.size() - 1));
    assertFails(on("read", "replay", "--partition=1"), "has no partition 1");
    assertFails(on("whole", "replay", "--offset=0"), "--offset needs --partition");
    assertFails(on("whole", "replay", "--time=2040-01-01T00:00Z"), "has no record from");
    assertFails(on("read.compressed", "status"), "name the raw topic, commands-read");
    assertFails(on("read", "ingest", "lines", "absent.log"), "absent.log: no such file");
  }

  @Test
  void trimAsksFirstAndMovesTheStart() throws IOException {
    Outcome refused = on("trim", "no\n".getBytes(UTF_8), "trim", "--offset=2000");
    assertThat(refused.err()).contains("dropping offsets 0 to 1999", "nothing was dropped");
    assertThat(on("trim", "replay").bytes()).isEqualTo(FILE);

    assertThat(on("trim", "Y\r\n".getBytes(UTF_8), "trim", "--offset=2000").exitCode()).isZero();
    assertThat(on("trim", "trim", "--offset=1000", "--yes").exitCode()).isZero();

    assertThat(on("trim", "replay").out().lines()).isEqualTo(LINES.subList(2000, LINES.size()));
    assertFails(on("trim", "replay", "--offset=1999"), "outside the log");
    JsonNode status = json(on("trim", "status", "--json"));
    assertThat(status.at("/partitions/0/startOffset").asLong()).isEqualTo(2000);
    assertThat(status.get("healthy").asBoolean()).isTrue();
  }

  @Test
  void lostFramesFailStatusAndVerify() throws IOException {
    try (KafkaLogs logs = new KafkaLogs(CLUSTER)) {
      logs.deleteBefore(Map.of(TopicNames.compressed(partition("lost", 0)), 5L));
    }
    Outcome status = on("lost", "status");
    assertThat(status.exitCode()).isOne();
    assertThat(status.out()).contains("the frames for offset 0 and after it are missing");
    Outcome verify = on("lost", "verify", "--json");
    assertThat(verify.exitCode()).isOne();
    int end = json(verify).at("/partitions/0/losses/0/endOffset").asInt();
    assertThat(on("lost", "replay", "--skip-unreadable").out().lines())
        .isEqualTo(LINES.subList(end, LINES.size()));
  }

  @Test
  void dictionaryIsTrainedOnRequestAndListedWithItsFigures() throws IOException {
    assertThat(on("train", "dictionary", "train").err()).startsWith("Adopted ");
    JsonNode list = json(on("train", "dictionary", "list", "--json"));
    assertThat(list.at("/dictionaries/0/state").asText()).isEqualTo("current");
    JsonNode figures = list.at("/trainings/0/decision/figures");
    assertThat(figures.get("withCandidate").asLong()).isLessThan(figures.get("withNone").asLong());
    assertThat(on("train", "dictionary", "list").out())
        .contains(list.at("/dictionaries/0/name").asText(), "it saves");
  }

  @Test
  void estimateOnlyReads() throws IOException {
    String topic = TestKafka.newTopic(1, Map.of());
    run(FILE, "ingest", "lines", "--topic", topic);
    JsonNode estimate = json(run(new byte[0], "estimate", "--json", "--topic", topic));
    assertThat(estimate.get("inputBytes").asLong()).isEqualTo(FILE.length - (long) LINES.size());
    assertThat(estimate.at("/results/0/storedBytes").asLong())
        .isLessThan(estimate.at("/results/1/storedBytes").asLong());
    try (KafkaLogs logs = new KafkaLogs(CLUSTER)) {
      assertThat(logs.describe(TopicNames.catalog(topic))).isNull();
    }
  }

  private static void assertFails(Outcome outcome, String cause) {
    assertThat(outcome.exitCode()).isNotZero();
    assertThat(outcome.err()).hasLineCount(1).contains(cause);
  }

  private static JsonNode json(Outcome outcome) throws IOException {
    return new ObjectMapper().readTree(outcome.out());
  }

  private static Outcome on(String name, String... words) {
    return on(name, new byte[0], words);
  }

  private static Outcome on(String name, byte[] stdin, String... words) {
    return run(stdin, with(words, "--topic=" + PREFIX + name));
  }

  private static Outcome run(byte[] stdin, String... words) {
    return Outcome.pipe(
        stdin, (Object[]) with(words, "--bootstrap-server=" + TestKafka.bootstrapServer()));
  }

  private static String[] with(String[] words, String more) {
    return Stream.concat(Stream.of(words), Stream.of(more)).toArray(String[]::new);
  }

  private static TopicPartition partition(String name, int number) {
    return new TopicPartition(PREFIX + name, number);
  }

  private static LogRecord record(
      long offset, long time, byte[] key, List<Header> headers, byte[] value) {
    return new LogRecord(offset, time, TimeType.CREATE, key, headers, value);
  }
}
