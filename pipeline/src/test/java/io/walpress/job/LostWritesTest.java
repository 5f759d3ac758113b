package io.walpress.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.walpress.catalog.Catalog;
import io.walpress.catalog.Mark;
import io.walpress.catalog.Table;
import io.walpress.embedded.EmbeddedKafka;
import io.walpress.frame.LogRecord;
import io.walpress.frame.TestLogs;
import io.walpress.seek.LogReader;
import io.walpress.topics.Cluster;
import io.walpress.topics.KafkaLogs;
import io.walpress.topics.TestKafka;
import io.walpress.topics.TopicNames;
import io.walpress.topics.TopicSetup;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real broker comes back without its last writes, and others get there before the job. */
class LostWritesTest {
  private static final TopicPartition LOSES_RECORDS = new TopicPartition("records", 0);
  private static final TopicPartition LOSES_FRAMES = new TopicPartition("frames", 0);

  private final Random random = new Random(1);
  @TempDir private Path data;
  private Cluster cluster;

  @Test
  void noRawRecordIsDeletedThatTheFramesLack() throws IOException {
    int port;
    try (EmbeddedKafka broker = EmbeddedKafka.start(data, 0);
        KafkaLogs logs = new KafkaLogs(Cluster.at(broker.bootstrapServer()))) {
      port = broker.port();
      cluster = logs.cluster();
      new TopicSetup(logs).createIfMissing(LOSES_RECORDS.topic(), 1);
      new TopicSetup(logs).createIfMissing(LOSES_FRAMES.topic(), 1);
      produce(300);
      try (EmbeddedJob _ = startJob("1h")) {
        TestJobs.awaitMark(cluster, LOSES_RECORDS);
        TestJobs.awaitMark(cluster, LOSES_FRAMES);
      }
    }
    loseLastThird(LOSES_RECORDS);
    loseLastThird(TopicNames.compressed(LOSES_FRAMES));

    try (EmbeddedKafka unusedBroker = EmbeddedKafka.start(data, port);
        KafkaLogs logs = new KafkaLogs(cluster);
        LogReader reader = new LogReader(logs)) {
      produce(400);
      List<LogRecord> written = TestKafka.readAll(logs, LOSES_FRAMES);
      try (EmbeddedJob _ = startJob("0")) {
        assertThat(awaitProblem(logs, LOSES_RECORDS)).contains("has shrunk", "offset 300");
        assertThat(awaitProblem(logs, LOSES_FRAMES)).contains("has lost frames");
      }

      Table entries = new Catalog(logs, LOSES_FRAMES.topic()).refresh().table();
      entries.keys(Mark.KIND, 0).forEach(key -> entries.update().remove(key).commit());
      try (EmbeddedJob _ = startJob("0")) {
        TestJobs.awaitRawDeleted(cluster, LOSES_FRAMES);
      }
      assertThat(TestJobs.replay(reader, LOSES_FRAMES, 0)).hasSize(700).isEqualTo(written);
      assertThat(logs.range(LOSES_RECORDS).start()).isZero();
    }
  }

  @Test
  void runningJobFindsLostFramesThatOthersHaveReplaced() throws IOException {
    TopicPartition compressed = TopicNames.compressed(LOSES_FRAMES);
    EmbeddedKafka first = EmbeddedKafka.start(data, 0);
    cluster = Cluster.at(first.bootstrapServer());
    try (KafkaLogs logs = new KafkaLogs(cluster)) {
      new TopicSetup(logs).createIfMissing(LOSES_RECORDS.topic(), 1);
      new TopicSetup(logs).createIfMissing(LOSES_FRAMES.topic(), 1);
      produce(300);
      try (EmbeddedJob _ = startJob("1h")) {
        List<LogRecord> frames;
        try (first) {
          TestJobs.awaitMark(cluster, LOSES_FRAMES);
          frames = TestKafka.readAll(logs, compressed);
        }
        loseLastThird(compressed);
        // On another port, so that the partition has regrown before the job sees it.
        try (EmbeddedKafka hidden = EmbeddedKafka.start(data, 0)) {
          TestKafka.produce(
              Cluster.at(hidden.bootstrapServer()),
              compressed,
              Collections.nCopies(frames.size(), frames.get(0)));
        }

        try (EmbeddedKafka unusedBroker = EmbeddedKafka.start(data, first.port())) {
          produce(400);
          assertThat(awaitProblem(logs, LOSES_FRAMES)).contains("has lost frames");
          TestJobs.awaitMark(cluster, LOSES_RECORDS);
        }
      }
    }
  }

  private static String awaitProblem(KafkaLogs logs, TopicPartition partition) {
    Catalog catalog = new Catalog(logs, partition.topic());
    TestJobs.until(() -> catalog.refresh().problem(0) != null);
    return catalog.problem(0);
  }

  private EmbeddedJob startJob(String keepRaw) {
    String options = "--topic records,frames --frame 4KiB --boundary 16KiB --keep-raw " + keepRaw;
    return TestJobs.start(cluster, options.split(" "));
  }

  private void produce(int count) {
    for (TopicPartition partition : List.of(LOSES_RECORDS, LOSES_FRAMES)) {
      TestKafka.produce(
          cluster, partition, TestLogs.records(random, count, TestLogs.lines(random, 30_000)));
    }
  }

  private void loseLastThird(TopicPartition partition) throws IOException {
    Path log = data.resolve("log/" + partition + "/00000000000000000000.log");
    try (FileChannel file = FileChannel.open(log, StandardOpenOption.WRITE)) {
      file.truncate(file.size() * 2 / 3);
    }
    Files.deleteIfExists(data.resolve("log/.kafka_cleanshutdown"));
    Files.deleteIfExists(data.resolve("log/recovery-point-offset-checkpoint"));
  }
}
