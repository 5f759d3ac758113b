package io.walpress.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.walpress.catalog.DictionaryStore;
import io.walpress.codec.Codecs;
import io.walpress.codec.wal.WalSamples;
import io.walpress.frame.Dictionary;
import io.walpress.job.EmbeddedJob;
import io.walpress.job.TestJobs;
import io.walpress.topics.Cluster;
import io.walpress.topics.KafkaLogs;
import io.walpress.topics.TestKafka;
import io.walpress.topics.TopicNames;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The commands on WAL archives of one segment, whose raw records the job has deleted. */
class WalCommandsTest {
  private static final String PREFIX = "archive-";
  private static final WalSamples WAL = WalSamples.POSTGRES_15;
  private static final Cluster CLUSTER = TestKafka.cluster();
  private static final Dictionary DICTIONARY =
      Dictionary.of(Codecs.ZSTD, Arrays.copyOf(WAL.segment(), 4000));

  @TempDir static Path dir;

  @BeforeAll
  static void compress() throws IOException {
    Path segment = Files.write(dir.resolve(WAL.fileName()), WAL.segment());
    List<String> names = List.of("trim", "later", "dictionary");
    names.forEach(name -> assertThat(on(name, "ingest", "wal", segment).exitCode()).isZero());
    try (KafkaLogs logs = new KafkaLogs(CLUSTER)) {
      new DictionaryStore(logs, PREFIX + "dictionary").adopt(DICTIONARY, 1);
    }
    try (EmbeddedJob _ =
        TestJobs.start(CLUSTER, "--topic-pattern", PREFIX + ".*", "--keep-raw=0", "--codec=zstd")) {
      names.forEach(
          name -> TestJobs.awaitRawDeleted(CLUSTER, new TopicPartition(PREFIX + name, 0)));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"--offset=2", "--time=2040-01-01T00:00Z"})
  void trimKeepsTheLastSegmentWhole(String position) throws IOException {
    Path restored = Files.createTempFile(dir, "", "");

    assertThat(on("trim", "trim", position, "--yes").exitCode()).isZero();

    assertThat(on("trim", "restore", WAL.fileName(), restored).err()).isEmpty();
    assertThat(restored).hasBinaryContent(WAL.segment());
  }

  @Test
  void positionOnTheCommandLineOutranksAnotherFromTheEnvironment() {
    Outcome replay =
        Outcome.in(
            Map.of("WALPRESS_OFFSET", "3"),
            new byte[0],
            "replay",
            "--time=2020-01-01T00:00Z",
            "--count=1",
            "--format=json",
            "--topic",
            PREFIX + "trim",
            "--bootstrap-server",
            CLUSTER);

    assertThat(replay.out()).as(replay.err()).contains("\"offset\":0,");
  }

  @Test
  void statusSaysWhoDeletesRawRecords() {
    String theirs = TestKafka.newTopic(1, Map.of());

    assertThat(on("dictionary", "status").out()).contains("The job deletes raw records");
    assertThat(Outcome.run("status", "--topic", theirs, "--bootstrap-server", CLUSTER).out())
        .contains("The job does not delete raw records");
  }

  @Test
  void archiveThatRequiresALaterFeatureProvesNothingAbsent() {
    String absent = "0000000100000009000000AA";
    assertThat(on("later", "restore", absent, dir.resolve(absent)).exitCode())
        .isEqualTo(RestoreCommand.ABSENT);
    try (KafkaLogs logs = new KafkaLogs(CLUSTER)) {
      logs.put(
          new TopicPartition(TopicNames.catalog(PREFIX + "later"), 0),
          Map.of("requires/sealed-runs/", new byte[1]));
    }

    Outcome restore = on("later", "restore", absent, dir.resolve(absent));

    assertThat(restore.exitCode()).isEqualTo(RestoreCommand.FAILED);
    assertThat(restore.err()).contains("sealed-runs", "needs a newer walpress");
  }

  @Test
  void missingDictionaryStopsARecovery() {
    Path restored = dir.resolve("without dictionary");
    try (KafkaLogs logs = new KafkaLogs(CLUSTER)) {
      new DictionaryStore(logs, PREFIX + "dictionary").delete(DICTIONARY.id());
    }

    Outcome restore = on("dictionary", "restore", WAL.fileName(), restored);

    assertThat(restore.exitCode()).isEqualTo(RestoreCommand.FAILED);
    assertThat(restore.err()).contains("needs dictionary " + DICTIONARY);
    assertThat(restored).doesNotExist();
  }

  private static Outcome on(String name, Object... words) {
    return Outcome.run(
        Stream.concat(
                Stream.of(words),
                Stream.of("--topic", PREFIX + name, "--bootstrap-server", CLUSTER))
            .toArray());
  }
}
