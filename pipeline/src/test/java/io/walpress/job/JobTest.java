package io.walpress.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.walpress.catalog.Catalog;
import io.walpress.catalog.Gap;
import io.walpress.frame.LogRecord;
import io.walpress.frame.TestLogs;
import io.walpress.seek.LogReader;
import io.walpress.seek.UnreadableException;
import io.walpress.topics.Appender;
import io.walpress.topics.Cluster;
import io.walpress.topics.KafkaLogs;
import io.walpress.topics.TestKafka;
import io.walpress.topics.TopicNames;
import io.walpress.topics.TopicSetup;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.configuration.WebOptions;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The job on a real broker and MiniCluster. */
class JobTest {
  private final Cluster cluster = TestKafka.cluster();
  private final KafkaLogs logs = new KafkaLogs(cluster);
  private final LogReader reader = new LogReader(logs);
  private final Random random = new Random(1);

  @AfterEach
  void close() {
    reader.close();
    logs.close();
  }

  @Test
  void logOutlivesItsRawRecordsThroughFailureSavepointAndRescale(@TempDir Path dir)
      throws Exception {
    String topic = TestKafka.newName();
    new TopicSetup(logs).createIfMissing(topic, 3);
    TopicPartition partition = new TopicPartition(topic, 2);
    JobConfig config =
        TestJobs.config(cluster, "--topic", topic, "--boundary", "64KiB", "--frame", "8KiB");
    String savepoint;
    try (EmbeddedJob job = EmbeddedJob.start(config, 2)) {
      produce(partition, 2000);
      job.cluster().terminateTaskManager(0).get();
      produce(partition, 2000);
      job.cluster().startTaskManager();
      TestJobs.awaitMark(cluster, partition);
      savepoint =
          job.cluster()
              .stopWithSavepoint(job.id(), dir.toString(), false, SavepointFormatType.CANONICAL)
              .get();
    }
    produce(partition, 2000);
    List<LogRecord> expected = TestKafka.readAll(logs, partition);
    assertThat(TestJobs.replay(reader, partition, 0)).as("frames, then raw").isEqualTo(expected);

    Configuration restore = new Configuration().set(StateRecoveryOptions.SAVEPOINT_PATH, savepoint);
    try (EmbeddedJob _ =
        EmbeddedJob.start(
            TestJobs.config(cluster, "--topic", topic, "--keep-raw", "0"), 3, restore)) {
      TestJobs.awaitRawDeleted(cluster, partition);
    }

    for (long offset : new long[] {0, 1999, 2000, 4321, 5999}) {
      assertThat(TestJobs.replay(reader, partition, offset))
          .isEqualTo(TestLogs.from(expected, offset));
    }
  }

  @Test
  void laterTopicsAndPartitionsAreTakenFromTheirStartAndOthersTopicsAreLeftWhole() {
    String prefix = TestKafka.newName() + "-";
    TestKafka.createTopic(cluster, prefix + "a", 1, Map.of());
    try (EmbeddedJob _ =
        TestJobs.start(cluster, "--topic-pattern", prefix + ".*", "--keep-raw", "0")) {
      TestJobs.awaitMark(cluster, new TopicPartition(prefix + "a", 0));
      TestKafka.createTopic(cluster, prefix + "b", 1, Map.of());
      cluster.await(
          logs.admin().createPartitions(Map.of(prefix + "a", NewPartitions.increaseTo(2))).all());
      for (TopicPartition late :
          List.of(new TopicPartition(prefix + "a", 1), new TopicPartition(prefix + "b", 0))) {
        produce(late, 300);
        assertThat(TestJobs.awaitMark(cluster, late).totals().records()).isEqualTo(300);
        assertThat(TestJobs.replay(reader, late, 0)).isEqualTo(TestKafka.readAll(logs, late));
      }
    }
    assertThat(logs.describe(TopicNames.compressed(TopicNames.compressed(prefix + "a")))).isNull();
  }

  @Test
  void inputThatExpiredUnreadIsRecordedAsAGapAndReadersStopAtIt() {
    TopicPartition partition = new TopicPartition(TestKafka.newTopic(1, Map.of()), 0);
    produce(partition, 100);
    compress(partition);
    produce(partition, 100);
    List<LogRecord> written = TestKafka.readAll(logs, partition);
    logs.deleteBefore(Map.of(partition, 150L));

    compress(partition);

    assertThat(new Catalog(logs, partition.topic()).refresh().gaps(0))
        .containsExactly(new Gap(100, 150));
    assertThatThrownBy(() -> TestJobs.replay(reader, partition, 0))
        .isInstanceOf(UnreadableException.class)
        .hasMessageContaining("offsets 100 to 149 cannot be read: they expired");
    assertThat(TestJobs.replay(reader, partition, 150)).isEqualTo(TestLogs.from(written, 150));
  }

  @Test
  void recreatedTopicStopsItselfButNotTheOthers() {
    TopicPartition doomed = new TopicPartition(TestKafka.newTopic(1, Map.of()), 0);
    TopicPartition other = new TopicPartition(TestKafka.newTopic(1, Map.of()), 0);
    produce(doomed, 10);
    List<LogRecord> first = TestKafka.readAll(logs, doomed);
    try (EmbeddedJob _ = TestJobs.start(cluster, "--topic", doomed.topic(), other.topic())) {
      TestJobs.awaitMark(cluster, doomed);
      cluster.await(logs.admin().deleteTopics(List.of(doomed.topic())).all());
      TestJobs.until(() -> logs.describe(doomed.topic()) == null);
      TestKafka.createTopic(cluster, doomed.topic(), 1, Map.of());
      produce(doomed, 50);

      Catalog catalog = new Catalog(logs, doomed.topic());
      TestJobs.until(() -> catalog.refresh().problem(0) != null);
      assertThat(catalog.problem(0)).contains("was deleted or created again");
      produce(other, 10);
      TestJobs.awaitMark(cluster, other);
      assertThat(catalog.refresh().mark(0).offset()).isEqualTo(10);
    }
    assertThat(TestJobs.replay(reader, doomed, 0)).isEqualTo(first);
  }

  @Test
  void recordAboveTheOutputTopicsMessageLimitGoesInPieces() {
    String topic = TestKafka.newName();
    Map<String, String> small = Map.of("max.message.bytes", "20000", "retention.ms", "-1");
    TestKafka.createTopic(cluster, TopicNames.compressed(topic), 1, small);
    new TopicSetup(logs).createIfMissing(topic, 1);
    TopicPartition partition = new TopicPartition(topic, 0);
    byte[] value = new byte[3 << 20];
    random.nextBytes(value);
    LogRecord large = new LogRecord(0, 5, LogRecord.TimeType.CREATE, new byte[9], List.of(), value);
    TestKafka.produce(cluster, partition, List.of(large));

    compress(partition);
    logs.deleteBefore(Map.of(partition, 1L));

    assertThat(TestJobs.replay(reader, partition, 0)).containsExactly(large);
  }

  @Test
  void recordAboveTheLimitStopsItsPartitionAndIsNeverSkipped() {
    TopicPartition partition = new TopicPartition(TestKafka.newName(), 0);
    new TopicSetup(logs).createIfMissing(partition.topic(), 1);
    produce(partition, 5);
    try (Appender appender = new Appender(cluster)) {
      appender.send(new ProducerRecord<>(partition.topic(), new byte[LogRecord.MAX_BYTES + 1]));
      appender.finish();
    }
    produce(partition, 5);

    Catalog catalog = new Catalog(logs, partition.topic());
    try (EmbeddedJob _ = TestJobs.start(cluster, "--topic", partition.topic(), "--keep-raw", "0")) {
      TestJobs.until(() -> catalog.refresh().problem(0) != null);
      TestJobs.until(() -> logs.range(partition).start() >= 5);
    }

    assertThat(catalog.problem(0)).contains("offset 5", "above the limit of 128 MiB");
    assertThat(catalog.refresh().mark(0).offset()).isEqualTo(5);
    assertThat(logs.range(partition).start()).isEqualTo(5);
  }

  @Test
  void jobLeavesNoFolderForUploads(@TempDir Path dir) {
    JobConfig config = TestJobs.config(cluster, "--topic", TestKafka.newTopic(1, Map.of()));

    try (EmbeddedJob _ =
        EmbeddedJob.start(config, 1, new Configuration().set(WebOptions.TMP_DIR, dir.toString()))) {
      assertThat(dir).isNotEmptyDirectory();
    }

    assertThat(dir).isEmptyDirectory();
  }

  private void compress(TopicPartition partition) {
    try (EmbeddedJob _ = TestJobs.start(cluster, "--topic", partition.topic())) {
      TestJobs.awaitMark(cluster, partition);
    }
  }

  private void produce(TopicPartition partition, int count) {
    TestKafka.produce(
        cluster, partition, TestLogs.records(random, count, TestLogs.lines(random, 30_000)));
  }
}
