package io.walpress.cli;

import static io.walpress.topics.SecuredKafka.SECRET;
import static org.assertj.core.api.Assertions.assertThat;

import io.walpress.codec.wal.Lsn;
import io.walpress.codec.wal.WalSamples;
import io.walpress.consumer.WalpressConsumer;
import io.walpress.embedded.EmbeddedPostgres;
import io.walpress.embedded.PostgresSandbox;
import io.walpress.frame.TestLogs;
import io.walpress.ingest.postgres.PostgresIngester;
import io.walpress.ingest.postgres.PostgresUrl;
import io.walpress.job.EmbeddedJob;
import io.walpress.job.TestJobs;
import io.walpress.topics.Cluster;
import io.walpress.topics.KafkaLogs;
import io.walpress.topics.SecuredKafka;
import io.walpress.topics.SecuredKafka.Role;
import io.walpress.topics.TopicSetup;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Random;
import java.util.concurrent.Future;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.core.LoggerContext;
import org.apache.logging.log4j.core.appender.WriterAppender;
import org.apache.logging.log4j.core.config.Configurator;
import org.apache.logging.log4j.core.config.LoggerConfig;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The commands, the job and the library over TLS and SASL, each with the least ACLs of its role.
 */
class SecuredTest {
  private static final StringWriter LOG = new StringWriter();

  @TempDir static Path dir;
  private static SecuredKafka kafka;

  @BeforeAll
  static void start() throws Exception {
    kafka = new SecuredKafka(dir);
    try (KafkaLogs logs = new KafkaLogs(kafka.cluster())) {
      List.of("lines", "other").forEach(topic -> new TopicSetup(logs).createIfMissing(topic, 1));
    }
    LoggerConfig root = LoggerContext.getContext(false).getConfiguration().getRootLogger();
    WriterAppender appender = WriterAppender.newBuilder().setName("all").setTarget(LOG).build();
    appender.start();
    root.removeAppender("stderr");
    root.addAppender(appender, null, null);
    Configurator.setRootLevel(Level.WARN);
  }

  @AfterAll
  static void stop() {
    LoggerContext.getContext(false).reconfigure();
    kafka.close();
    assertThat(LOG.toString()).contains("authentication").doesNotContain(SECRET);
  }

  @Test
  void linesAreStoredCompressedReadTrainedOnAndTrimmed() throws IOException {
    Path file = Files.write(dir.resolve("lines"), TestLogs.lines(new Random(1), 200_000));
    List<String> lines = Files.readAllLines(file);
    succeeds(kafka.user(Role.LINE_INGEST, "lines"), "ingest lines --topic lines", file);
    compress("lines");

    ResourcePattern group = new ResourcePattern(ResourceType.GROUP, "app", PatternType.LITERAL);
    Path reader = kafka.user(Role.READER, "lines");
    assertThat(succeeds(reader, "replay --topic lines").out().lines().toList()).isEqualTo(lines);
    for (String command : List.of("status", "verify", "inspect", "estimate")) {
      succeeds(reader, command + " --topic lines");
    }
    assertThat(consume(kafka.user(Role.READER, "lines", group), lines.size())).isEqualTo(lines);

    succeeds(kafka.user(Role.COPIER, "lines"), "replay --topic lines --to-topic lines-copy");
    run(kafka.user(Role.TRAINER, "lines"), "dictionary train --topic lines");
    assertThat(succeeds(reader, "dictionary list --topic lines").out()).contains("it saves");
    succeeds(kafka.user(Role.TRIMMER, "lines"), "trim --yes --offset 2000 --topic lines");
    assertThat(succeeds(reader, "replay --topic lines").out()).startsWith(lines.get(2000));
  }

  @Test
  void walIsStoredCompressedAndRestored() throws IOException {
    WalSamples wal = WalSamples.POSTGRES_18;
    Path segment = Files.write(dir.resolve(wal.fileName()), wal.segment());
    succeeds(kafka.user(Role.WAL_INGEST, "wal"), "ingest wal --topic wal", segment);
    compress("wal");

    Path reader = kafka.user(Role.READER, "wal");
    succeeds(reader, "restore --topic wal", wal.fileName(), dir.resolve("restored"));
    succeeds(reader, "export --topic wal", dir.resolve("exported"));
    assertThat(dir.resolve("restored")).hasSameBinaryContentAs(segment);
    assertThat(dir.resolve("exported").resolve(wal.fileName())).hasSameBinaryContentAs(segment);
  }

  @Test
  void walIsStreamed() throws Exception {
    try (PostgresSandbox sandbox = PostgresSandbox.bundled(dir)) {
      EmbeddedPostgres server = sandbox.create(1).start();
      try (PostgresIngester ingester =
          new PostgresIngester(
              Cluster.of(null, kafka.user(Role.WAL_INGEST, "live")),
              new PostgresUrl(server.url(), Map.of("PGPASSWORD", server.password())),
              PostgresIngester.Options.of("live"),
              LOG::write)) {
        Future<?> running = ingester.start();
        long lsn = Lsn.parse(server.query("SELECT pg_current_wal_flush_lsn()"));
        TestJobs.until(() -> running.isDone() || ingester.progress().flushedLsn() >= lsn);
        assertThat(running).isNotDone();
      }
      assertThat(LOG.toString()).doesNotContain(server.password());
    }
  }

  @Test
  void missingPermissionIsNamed() throws IOException {
    Path reader = kafka.user(Role.READER, "other");
    assertThat(failure(reader, "replay --topic wal"))
        .containsPattern("needs an ACL for Describe on wal");
    Path file = Files.writeString(dir.resolve("line"), "line\n");
    assertThat(failure(reader, "ingest lines --topic other", file))
        .contains("needs an ACL for Write");
    assertThat(failure(reader, "run --topic other")).contains("DescribeConfigs on other.catalog");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "password=\"  | password=\"wrong   | Authentication failed",
        "password=\"  | password=a b       | sasl.jaas.config",
        "\";          | \" x\";            | sasl.jaas.config",
        "password=\"  | \"                 | sasl.jaas.config",
        "e.password=  | e.password=wrong   | password was incorrect",
        "ssl.trust    | #                  | certification path"
      })
  void wrongLoginIsOneLineWithoutTheSecret(String right, String wrong, String says)
      throws IOException {
    Path config = kafka.user(Role.READER, "other");
    Files.writeString(config, Files.readString(config).replace(right, wrong));

    assertThat(failure(config, "status --topic other")).contains(says);
    assertThat(failure(config, "run --topic other")).contains(says);
    assertThat(run(config, "restore --verbose --topic other", "00000002.history", "x").exitCode())
        .isEqualTo(RestoreCommand.FAILED);
  }

  private static void compress(String topic) throws IOException {
    Cluster login = Cluster.of(null, kafka.user(Role.JOB, topic));
    try (EmbeddedJob _ =
        TestJobs.start(login, "--topic", topic, "--keep-raw", "0", "--boundary", "32KiB")) {
      TestJobs.awaitRawDeleted(kafka.cluster(), new TopicPartition(topic, 0));
    }
  }

  private static List<String> consume(Path config, int count) throws IOException {
    Properties properties = Cluster.of(null, config).clientProperties();
    properties.put("group.id", "app");
    properties.put("auto.offset.reset", "earliest");
    List<String> values = new ArrayList<>();
    try (Consumer<String, String> consumer =
        new WalpressConsumer<>(properties, new StringDeserializer(), new StringDeserializer())) {
      consumer.subscribe(List.of("lines"));
      TestJobs.until(() -> {
        consumer.poll(Duration.ofSeconds(1)).forEach(record -> values.add(record.value()));
        return values.size() >= count;
      });
      consumer.commitSync();
    }
    return values;
  }

  private static Outcome succeeds(Path config, String command, Object... more) {
    Outcome outcome = run(config, command, more);
    assertThat(outcome.exitCode()).as(command + ": " + outcome.err()).isZero();
    return outcome;
  }

  private static String failure(Path config, String command, Object... more) {
    Outcome outcome = run(config, command, more);
    assertThat(outcome.exitCode()).isNotZero();
    assertThat(outcome.err()).hasLineCount(1);
    return outcome.err();
  }

  private static Outcome run(Path config, String command, Object... more) {
    List<Object> words = new ArrayList<>(List.of(command.split(" ")));
    words.addAll(List.of(more));
    words.addAll(List.of("--client-config", config));
    Outcome outcome = Outcome.run(words.toArray());
    assertThat(outcome.out() + outcome.err()).doesNotContain(SECRET);
    return outcome;
  }
}
