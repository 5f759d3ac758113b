package io.walpress.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.walpress.archive.Lineage;
import io.walpress.archive.Segment;
import io.walpress.archive.WalArchive;
import io.walpress.codec.wal.Lsn;
import io.walpress.embedded.EmbeddedPostgres;
import io.walpress.embedded.PostgresSandbox;
import io.walpress.ingest.postgres.PostgresIngester;
import io.walpress.ingest.postgres.PostgresUrl;
import io.walpress.job.EmbeddedJob;
import io.walpress.job.TestJobs;
import io.walpress.topics.Cluster;
import io.walpress.topics.KafkaLogs;
import io.walpress.topics.TestKafka;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Utils;

/** One test's servers, topic and ingesters, all of which end with it. */
final class Site implements AutoCloseable {
  static final String ROWS =
      "SELECT count(*) || ' ' || md5(string_agg(id || note, '' ORDER BY id)) FROM t";

  private static final Map<Integer, PostgresSandbox> SANDBOXES = new HashMap<>();
  private static final Map<List<Integer>, EmbeddedPostgres> TEMPLATES = new HashMap<>();

  final String topic = TestKafka.newName();
  final List<String> notes = new CopyOnWriteArrayList<>();
  Cluster cluster = TestKafka.cluster();

  private final int version;
  private final Deque<AutoCloseable> open = new ArrayDeque<>();

  /** An ingester that runs in this process. */
  record Ingest(PostgresIngester ingester, Future<?> task) {
    /** Waits until Kafka has all that the server has flushed. */
    Ingest catchUp(EmbeddedPostgres server) throws SQLException {
      long lsn = Lsn.parse(server.query("SELECT pg_current_wal_flush_lsn()"));
      return await(() -> ingester.progress().flushedLsn() >= lsn);
    }

    Ingest await(BooleanSupplier done) {
      TestJobs.until(() -> done.getAsBoolean() || (task.isDone() && task.get() == null));
      return this;
    }

    void stop() throws Exception {
      ingester.close();
      task.get();
    }
  }

  Site(int version) {
    this.version = version;
  }

  <T extends AutoCloseable> T own(T resource) {
    open.push(resource);
    return resource;
  }

  /** A cluster with the empty table t, not started. All of one size have one system identifier. */
  EmbeddedPostgres newCluster(int segmentMebibytes) throws Exception {
    List<Integer> key = List.of(version, segmentMebibytes);
    if (!TEMPLATES.containsKey(key)) {
      EmbeddedPostgres template =
          sandbox()
              .create(segmentMebibytes)
              .set("shared_buffers", "16MB")
              .set("wal_keep_size", "1GB")
              .start();
      template.query("CREATE TABLE t (id bigserial PRIMARY KEY, note text)");
      template.stop();
      TEMPLATES.put(key, template);
    }
    return own(TEMPLATES.get(key).copy());
  }

  PostgresSandbox sandbox() throws IOException {
    if (!SANDBOXES.containsKey(version)) {
      Path parent = Path.of(System.getProperty("java.io.tmpdir"));
      PostgresSandbox sandbox =
          PostgresSandbox.ofJar(parent, Path.of("target/postgres/" + version + ".jar"));
      SANDBOXES.put(version, new Cleanup().add(sandbox));
    }
    return SANDBOXES.get(version);
  }

  EmbeddedPostgres backUp(EmbeddedPostgres server) throws Exception {
    return own(server.backUp());
  }

  /** Inserts rows, and returns what the table then holds. */
  static String insert(EmbeddedPostgres server, int rows) throws SQLException {
    // Rows that differ from run to run, and about 150 KiB of WAL for each thousand.
    server.query(
        "INSERT INTO t (note) SELECT md5(random()::text) FROM generate_series(1, %d)"
            .formatted(rows));
    return server.query(ROWS);
  }

  Ingest ingest(EmbeddedPostgres server) {
    return ingest(server.url(), server.password(), PostgresIngester.Options.of(topic));
  }

  Ingest ingest(String url, String password, PostgresIngester.Options options) {
    PostgresIngester ingester =
        own(
            new PostgresIngester(
                cluster,
                new PostgresUrl(url, Map.of("PGPASSWORD", password)),
                options,
                notes::add));
    return new Ingest(ingester, ingester.start()).await(ingester.progress()::isConnected);
  }

  EmbeddedJob startJob() {
    return own(TestJobs.start(cluster, "--topic", topic, "--keep-raw", "0"));
  }

  void awaitRawDeleted() {
    TestJobs.awaitRawDeleted(cluster, new TopicPartition(topic, 0));
  }

  /** A command of walpress on this topic, for a server to run. */
  String shell(String command, String rest) {
    return "'%s' %s --bootstrap-server %s --topic %s %s"
        .formatted(Launcher.SCRIPT, command, cluster, topic, rest);
  }

  /** A copy of the backup that will recover from this topic, not started. */
  EmbeddedPostgres recovery(EmbeddedPostgres backup) throws IOException {
    return own(backup.copy()).recoverWith(shell("restore", "%f %p"));
  }

  /** Runs a command of walpress on this topic, in this process. */
  Outcome run(String command, Object... rest) {
    List<Object> words = new ArrayList<>(List.of(command.split(" ", -1)));
    words.addAll(List.of("--bootstrap-server", cluster, "--topic", topic));
    words.addAll(List.of(rest));
    return Outcome.run(words.toArray());
  }

  /** Checks that the archive has no gap, and that its complete segments are the server's files. */
  int assertEqualsPgWal(EmbeddedPostgres server, int timeline) throws IOException {
    try (KafkaLogs logs = new KafkaLogs(cluster);
        WalArchive archive = new WalArchive(logs, topic)) {
      Lineage lineage = archive.refresh().lineage(timeline);
      assertThat(lineage.stored()).hasSize(1);
      int count = 0;
      Segment segment = Segment.at(archive.identity(), lineage, lineage.own().get(0).start());
      for (; segment.isComplete(); segment = segment.next(), count++) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        segment.writeTo(archive.reader(), out);
        byte[] original = Files.readAllBytes(server.walFolder().resolve(segment.name().text()));
        assertThat(Arrays.mismatch(out.toByteArray(), original))
            .as("first difference in %s", segment.name())
            .isEqualTo(-1);
      }
      return count;
    }
  }

  @Override
  public void close() throws Exception {
    while (!open.isEmpty()) {
      AutoCloseable resource = open.pop();
      resource.close();
      if (resource instanceof EmbeddedPostgres server) {
        Utils.delete(server.data().toFile());
      }
    }
  }
}
