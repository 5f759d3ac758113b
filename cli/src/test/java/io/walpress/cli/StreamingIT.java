package io.walpress.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.walpress.codec.wal.Lsn;
import io.walpress.embedded.EmbeddedPostgres;
import io.walpress.ingest.postgres.PostgresIngester;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The archive equals pg_wal, whatever happens to the server and the ingester. */
@Versions
class StreamingIT {
  @AutoClose private final Site site;
  @TempDir Path folder;

  StreamingIT(int version) {
    site = new Site(version);
  }

  @Test
  void survivesACrashInTheMiddleOfALargeRecord() throws Exception {
    EmbeddedPostgres primary =
        site.newCluster(1)
            .set("wal_writer_delay", "10s")
            .set("wal_buffers", "256kB")
            .set("autovacuum", "off")
            .start();
    Site.Ingest ingest = site.ingest(primary);
    EmbeddedPostgres backup = site.backUp(primary);
    String before = primary.query("SELECT pg_current_wal_insert_lsn()");
    // Whole segments of it are flushed and streamed; its end stays in the server's memory.
    primary.query("SELECT pg_logical_emit_message(false, 'test', repeat('0123456789', 450000))");
    ingest.catchUp(primary);
    primary.kill();
    assertThat(ingest.ingester().progress().flushedLsn() - Lsn.parse(before))
        .isBetween(3_000_000L, 4_500_000L);

    String rows = Site.insert(primary.start(), 10_000);
    ingest.catchUp(primary).stop();
    assertThat(site.assertEqualsPgWal(primary, 1)).isGreaterThan(5);
    assertThat(site.run("replay", "--lsn", before).out())
        .contains("rmgr=Heap")
        .doesNotContain("LogicalMessage");
    EmbeddedPostgres recovered = site.recovery(backup).start();
    assertThat(recovered.query(Site.ROWS)).isEqualTo(rows);
    assertThat(recovered.log()).contains("successfully skipped missing contrecord");
  }

  @Test
  void survivesKillsOfTheIngesterAtRandomMoments() throws Exception {
    long seed = Long.getLong("walpress.seed", 1);
    Random random = new Random(seed);
    EmbeddedPostgres primary = site.newCluster(1).start();
    for (int kill = Integer.getInteger("walpress.kills", 3); kill > 0; kill--) {
      String start = primary.query("SELECT pg_current_wal_lsn()");
      Process ingest =
          Launcher.command(
                  Map.of("PGPASSWORD", primary.password()),
                  "ingest",
                  "postgres",
                  "--bootstrap-server",
                  site.cluster,
                  "--topic",
                  site.topic,
                  primary.url())
              .start();
      site.own(ingest::destroyForcibly);
      Site.insert(primary, 1000);
      primary.awaitTrue("SELECT flush_lsn > '%s' FROM pg_stat_replication".formatted(start));
      CompletableFuture.delayedExecutor(random.nextInt(400), TimeUnit.MILLISECONDS)
          .execute(ingest::destroyForcibly);
      while (ingest.isAlive()) {
        primary.query(
            "INSERT INTO t (note) SELECT md5(random()::text) FROM generate_series(1, 5000)");
      }
      assertThat(ingest.exitValue()).as("seed %d", seed).isEqualTo(137);
      assertThat(site.run("status").exitCode())
          .as("no hole is left behind, seed %d", seed)
          .isZero();
    }
    site.ingest(primary).catchUp(primary).stop();
    assertThat(site.assertEqualsPgWal(primary, 1)).isGreaterThan(3);
  }

  @Test
  void anIdleServerWithLargeSegmentsArchivesBesideTheStream() throws Exception {
    EmbeddedPostgres primary =
        site.newCluster(64)
            .set("archive_mode", "on")
            .set("archive_command", site.shell("ingest wal", "%p"))
            .start();
    Site.Ingest ingest = site.ingest(primary);
    EmbeddedPostgres backup = site.backUp(primary).set("archive_mode", "off");
    String rows = Site.insert(primary, 100);
    String open = primary.query("SELECT pg_walfile_name(pg_current_wal_insert_lsn())");
    primary.set("archive_timeout", "1s").query("SELECT pg_reload_conf()");
    primary.awaitTrue(
        "SELECT last_archived_wal >= '" + open + "' OR failed_count > 0 FROM pg_stat_archiver");
    assertThat(primary.query("SELECT failed_count FROM pg_stat_archiver"))
        .as(primary.log())
        .isEqualTo("0");
    ingest.catchUp(primary).stop();

    assertThat(site.assertEqualsPgWal(primary, 1)).isGreaterThanOrEqualTo(2);
    assertThat(site.run("verify").exitCode()).isZero();
    assertThat(site.recovery(backup).start().query(Site.ROWS)).isEqualTo(rows);
  }

  @Test
  void twoIngestersOnOneTopicLeaveOneArchive() throws Exception {
    EmbeddedPostgres primary = site.newCluster(1).start();
    Site.Ingest first = site.ingest(primary);
    Site.Ingest second =
        site.ingest(
            primary.url(),
            primary.password(),
            new PostgresIngester.Options(site.topic, "second", true, false));
    for (int i = 0; i < 10; i++) {
      Site.insert(primary, 3000);
    }
    first.catchUp(primary).stop();
    second.catchUp(primary).stop();
    assertThat(site.assertEqualsPgWal(primary, 1)).isGreaterThan(3);
    assertThat(site.run("verify").exitCode()).isZero();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aLostSlotStopsIngestUntilTheGapIsAccepted(boolean dropped) throws Exception {
    EmbeddedPostgres primary =
        site.newCluster(1).set("wal_keep_size", 0).set("max_slot_wal_keep_size", "1MB").start();
    PostgresIngester.Options options = PostgresIngester.Options.of(site.topic);
    site.ingest(primary).catchUp(primary).stop();
    primary.awaitTrue("SELECT NOT active FROM pg_replication_slots");
    if (dropped) {
      primary.query("SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots");
    }
    Site.insert(primary, 40_000);
    primary.query("CHECKPOINT");

    assertThatThrownBy(() -> site.ingest(primary))
        .hasStackTraceContaining(dropped ? "was missing" : "is lost or invalidated")
        .hasStackTraceContaining("--skip-gap");
    assertThat(primary.query("SELECT count(*) FROM pg_replication_slots"))
        .isEqualTo(dropped ? "0" : "1");
    assertThat(site.run("status").exitCode()).isZero();

    site.ingest(
            primary.url(),
            primary.password(),
            new PostgresIngester.Options(site.topic, options.slot(), false, true))
        .catchUp(primary)
        .stop();
    site.ingest(primary).catchUp(primary).stop();
    Outcome status = site.run("status");
    assertThat(status.out()).contains("skipped by ingest");
    assertThat(status.exitCode()).isOne();
  }

  @Test
  @Tag("long")
  void takesTheLargestSegments() throws Exception {
    EmbeddedPostgres primary = site.newCluster(1024).start();
    Site.Ingest ingest = site.ingest(primary);
    EmbeddedPostgres backup = site.backUp(primary);
    String rows = Site.insert(primary, 1000);
    ingest.catchUp(primary).stop();
    Path first = primary.walFolder().resolve("000000010000000000000001");
    assertThat(site.run("ingest wal", first).exitCode()).isZero();
    assertThat(site.run("restore", first.getFileName(), folder.resolve("copy")).exitCode())
        .isZero();
    assertThat(Files.mismatch(first, folder.resolve("copy"))).isEqualTo(-1);
    assertThat(site.recovery(backup).start().query(Site.ROWS)).isEqualTo(rows);
  }
}
