package io.walpress.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.walpress.codec.wal.Lsn;
import io.walpress.embedded.EmbeddedKafka;
import io.walpress.embedded.EmbeddedPostgres;
import io.walpress.frame.LogRecord;
import io.walpress.job.EmbeddedJob;
import io.walpress.job.TestJobs;
import io.walpress.topics.Cluster;
import io.walpress.topics.KafkaLogs;
import io.walpress.topics.TestKafka;
import io.walpress.topics.TopicSetup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Recovery through the real launcher gives the expected rows, or does not promote. */
@Versions
class RecoveryIT {
  @AutoClose private final Site site;
  @TempDir Path folder;

  RecoveryIT(int version) {
    site = new Site(version);
  }

  @Test
  void recoversToATimeAnLsnAndTheEndFromFramesAloneAfterTheJobFailed() throws Exception {
    EmbeddedPostgres primary = site.newCluster(1).set("wal_compression", "on").start();
    Site.Ingest ingest = site.ingest(primary);
    EmbeddedJob job = site.startJob();
    EmbeddedPostgres backup = site.backUp(primary);

    String atTime = Site.insert(primary, 15_000);
    String time = primary.query("SELECT clock_timestamp()");
    TestJobs.flink(job).terminateTaskManager(0).get();
    primary.query("CHECKPOINT; UPDATE t SET note = upper(note) WHERE id % 50 = 0");
    String atLsn = Site.insert(primary, 15_000);
    String lsn = primary.query("SELECT pg_current_wal_insert_lsn()");
    TestJobs.flink(job).startTaskManager();
    String atEnd = Site.insert(primary, 15_000);
    ingest.catchUp(primary).stop();
    site.awaitRawDeleted();
    job.close();

    assertThat(site.assertEqualsPgWal(primary, 1)).isGreaterThan(5);
    assertThat(site.recovery(backup).set("recovery_target_time", time).start().query(Site.ROWS))
        .isEqualTo(atTime);
    assertThat(site.recovery(backup).set("recovery_target_lsn", lsn).start().query(Site.ROWS))
        .isEqualTo(atLsn);
    EmbeddedPostgres recovered = site.recovery(backup).start();
    assertThat(recovered.query(Site.ROWS)).isEqualTo(atEnd);
    assertThat(recovered.log()).doesNotContain("walpress:");
    TestJobs.until(() ->
        recovered.walFolder().toFile().list((dir, name) -> name.startsWith(".walpress")).length
            == 0);

    assertThat(site.run("replay", "--lsn", lsn, "--count", 2).out().lines())
        .hasSize(2)
        .first()
        .asString()
        .contains(" rmgr=");
    assertThat(site.run("status").out())
        .containsPattern("commits from \\d.* to \\d")
        .contains("slot walpress_");
    assertThat(site.run("verify").exitCode()).isZero();
    assertDoesNotPromoteFromADamagedMirror(backup);

    // The way out: plain files and cp.
    assertThat(site.run("export", folder).exitCode()).isZero();
    String copy = "cp '%1$s'/%%f %%p || cp '%1$s'/%%f.partial %%p".formatted(folder);
    assertThat(site.own(backup.copy()).recoverWith(copy).start().query(Site.ROWS)).isEqualTo(atEnd);

    assertThat(site.run("trim", "--lsn", lsn, "--yes").exitCode()).isZero();
    assertThat(site.run("status").out())
        .contains("  " + Lsn.format(Lsn.parse(lsn) & -(1 << 20)) + " to ");
    assertThat(site.assertEqualsPgWal(primary, 1)).isPositive();
  }

  private void assertDoesNotPromoteFromADamagedMirror(EmbeddedPostgres backup) throws Exception {
    try (Site mirror = new Site(0);
        KafkaLogs logs = new KafkaLogs(site.cluster)) {
      new TopicSetup(logs).createIfMissing(mirror.topic, 1);
      for (String suffix : List.of(".compressed", ".dictionaries", ".catalog")) {
        List<LogRecord> records =
            TestKafka.readAll(logs, new TopicPartition(site.topic + suffix, 0));
        if (suffix.equals(".compressed")) {
          // Every copy of the later half, since the job's restart may have written frames twice.
          records
              .subList(records.size() / 2, records.size())
              .forEach(frame -> frame.value()[frame.value().length - 1] ^= 1);
        }
        TestKafka.produce(site.cluster, new TopicPartition(mirror.topic + suffix, 0), records);
      }
      assertDoesNotPromote(mirror.recovery(backup), "cannot be read");
    }
  }

  private static void assertDoesNotPromote(EmbeddedPostgres server, String why) throws IOException {
    server.launch();
    TestJobs.until(() -> !server.isRunning() || server.log().contains("selected new timeline"));
    assertThat(server.log())
        .contains(why)
        .contains("could not restore file")
        .doesNotContain("selected new timeline");
  }

  @Test
  void doesNotPromoteAtAMissingOrHalfStoredSegment() throws Exception {
    EmbeddedPostgres primary = site.newCluster(1).start();
    EmbeddedPostgres backup = site.backUp(primary);
    Site.insert(primary, 12_000);
    Path hole =
        primary.walFolder().resolve(primary.query("SELECT pg_walfile_name(pg_current_wal_lsn())"));
    String rows = Site.insert(primary, 20_000);
    primary.stop();
    Path aside = Files.move(hole, folder.resolve(hole.getFileName()));

    assertThat(site.run("ingest wal", primary.walFolder()).exitCode()).isZero();
    assertDoesNotPromote(site.recovery(backup), aside.getFileName() + " is missing");
    assertThat(site.run("status").exitCode()).isOne();

    Path half =
        Files.write(Path.of(aside + ".partial"), Arrays.copyOf(Files.readAllBytes(aside), 1 << 19));
    assertThat(site.run("ingest wal", half).exitCode()).isZero();
    assertDoesNotPromote(site.recovery(backup), aside.getFileName() + " is incomplete");

    assertThat(site.run("ingest wal", aside).exitCode()).isZero();
    assertThat(site.recovery(backup).start().query(Site.ROWS)).isEqualTo(rows);
  }

  @Test
  void doesNotPromoteWhileTheBrokerIsDownAndGoesOnWhenItIsBack() throws Exception {
    AtomicReference<EmbeddedKafka> broker =
        new AtomicReference<>(EmbeddedKafka.start(folder.resolve("kafka"), 0));
    site.own(() -> broker.get().close());
    site.cluster = Cluster.at(broker.get().bootstrapServer());
    EmbeddedPostgres primary = site.newCluster(1).start();
    Site.Ingest ingest = site.ingest(primary);
    EmbeddedPostgres backup = site.backUp(primary);
    String rows = Site.insert(primary, 30_000);
    ingest.catchUp(primary).stop();

    // Each call waits at a gate once the first segment is there, so the broker stops in
    // mid-recovery.
    Path gate = folder.resolve("gate");
    Path config = Files.writeString(folder.resolve("client"), "default.api.timeout.ms=2500");
    String restore =
        "while ls pg_wal/0* >/dev/null 2>&1 && [ ! -e '"
            + gate
            + "' ]; do sleep 0.1; done; "
            + site.shell("restore", "--client-config '" + config + "' ");
    EmbeddedPostgres patient =
        site.recovery(backup).set("restore_command", restore + "%f %p").launch();
    TestJobs.until(() -> patient.log().contains("restored log file"));
    EmbeddedPostgres impatient =
        site.recovery(backup).set("restore_command", restore + "--timeout 2s %f %p");
    broker.get().close();
    Files.createFile(gate);

    assertDoesNotPromote(impatient, "cannot reach Kafka");
    TestJobs.until(() -> patient.log().contains("trying again"));
    assertThat(patient.log()).doesNotContain("selected new timeline");
    broker.set(EmbeddedKafka.start(folder.resolve("kafka"), broker.get().port()));
    assertThat(patient.awaitTrue("SELECT NOT pg_is_in_recovery()").query(Site.ROWS))
        .isEqualTo(rows);
  }

  @Test
  void killingASynchronousPrimaryLosesNoAcknowledgedCommit() throws Exception {
    EmbeddedPostgres primary =
        site.newCluster(1).set("synchronous_standby_names", "walpress").start();
    Site.Ingest ingest = site.ingest(primary);
    EmbeddedPostgres backup = site.backUp(primary);
    Set<Long> acknowledged = ConcurrentHashMap.newKeySet();
    List<Thread> clients =
        Stream.generate(() -> new Thread(() -> commitUntilKilled(primary, acknowledged)))
            .limit(4)
            .toList();
    clients.forEach(Thread::start);
    TestJobs.until(() -> acknowledged.size() > 1000);
    // The ingester goes first, so that only what was acknowledged in time can be in the archive.
    ingest.ingester().close();
    primary.kill();
    for (Thread client : clients) {
      client.join();
    }
    ingest.stop();

    String ids = site.recovery(backup).start().query("SELECT string_agg(id::text, ',') FROM t");
    assertThat(
            Stream.of(ids.split(",", -1))
                .map(Long::valueOf)
                .collect(Collectors.toSet())
                .containsAll(acknowledged))
        .isTrue();
    assertThat(site.notes).anyMatch(note -> note.endsWith("synchronously"));
  }

  private static void commitUntilKilled(EmbeddedPostgres server, Set<Long> acknowledged) {
    try (Connection connection = server.connect();
        PreparedStatement insert =
            connection.prepareStatement(
                "INSERT INTO t (note) VALUES (repeat('x', 1500)) RETURNING id")) {
      while (true) {
        ResultSet result = insert.executeQuery();
        result.next();
        acknowledged.add(result.getLong(1));
      }
    } catch (SQLException killed) {
      // This commit was not acknowledged.
    }
  }
}
