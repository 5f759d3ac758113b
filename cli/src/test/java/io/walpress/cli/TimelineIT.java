package io.walpress.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.walpress.embedded.EmbeddedPostgres;
import io.walpress.ingest.postgres.PostgresIngester;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Promotions, and standbys that are fed from the archive. */
@Versions
class TimelineIT {
  @AutoClose private final Site site;

  TimelineIT(int version) {
    site = new Site(version);
  }

  private EmbeddedPostgres streamingStandby(EmbeddedPostgres primary, EmbeddedPostgres backup)
      throws IOException {
    String source = primary.url() + "?password=" + primary.password();
    return site.own(backup.copy()).asStandby().set("primary_conninfo", source).start();
  }

  private static void awaitRows(EmbeddedPostgres server, String rows) throws IOException {
    server.awaitTrue("SELECT (" + Site.ROWS + ") = '" + rows + "'");
  }

  @Test
  void followsThePromotionOfALaggingStandbyAndKeepsBothBranches() throws Exception {
    EmbeddedPostgres primary = site.newCluster(1).start();
    EmbeddedPostgres backup = site.backUp(primary);
    EmbeddedPostgres standby = streamingStandby(primary, backup);
    String hosts = primary.url().replace("@", "@127.0.0.1:" + standby.port() + ",");
    Site.Ingest ingest =
        site.ingest(hosts, primary.password(), PostgresIngester.Options.of(site.topic));
    awaitRows(standby, Site.insert(primary, 10_000));
    standby.set("primary_conninfo", "").query("SELECT pg_reload_conf()");
    standby.awaitTrue("SELECT count(*) = 0 FROM pg_stat_wal_receiver");
    String forkLsn = standby.query("SELECT pg_last_wal_replay_lsn()");

    String abandoned = Site.insert(primary, 20_000);
    ingest.catchUp(primary);
    primary.kill();
    standby.promote();
    String newest = Site.insert(standby, 9000);
    ingest
        .await(() -> site.notes.stream().anyMatch(note -> note.contains("timeline 2")))
        .catchUp(standby)
        .stop();

    assertThat(site.recovery(backup).start().query(Site.ROWS)).isEqualTo(newest);
    assertThat(site.recovery(backup).set("recovery_target_timeline", 1).start().query(Site.ROWS))
        .isEqualTo(abandoned);
    assertThat(site.assertEqualsPgWal(primary, 1)).isPositive();
    assertThat(site.assertEqualsPgWal(standby, 2)).isPositive();
    String table = standby.query("SELECT pg_relation_filenode('t')");
    assertThat(inserts(table, "--lsn", forkLsn)).isEqualTo(9000);
    assertThat(inserts(table, "--lsn", forkLsn, "--timeline", 1)).isEqualTo(20_000);
    Outcome verified = site.run("verify");
    assertThat(verified.out()).contains("timeline 2, which left 1 at ");
    assertThat(verified.exitCode()).isZero();
  }

  private long inserts(String table, Object... position) {
    return site.run("replay", position)
        .out()
        .lines()
        .filter(line -> line.contains(" rmgr=Heap ") && line.contains("/" + table + ":"))
        .count();
  }

  @Test
  void aStandbyFedOnlyByRestoreFollowsThePrimaryAndThenItsSuccessor() throws Exception {
    EmbeddedPostgres primary = site.newCluster(1).start();
    EmbeddedPostgres backup = site.backUp(primary);
    // Streamed from a standby, which is promoted under the ingester.
    EmbeddedPostgres successor = streamingStandby(primary, backup);
    Site.Ingest ingest = site.ingest(successor).catchUp(primary);
    EmbeddedPostgres follower =
        site.own(backup.copy())
            .asStandby()
            .set("restore_command", site.shell("restore", "%f %p"))
            .start();

    for (int rows : List.of(1, 1, 15_000, 1)) {
      awaitRows(follower, Site.insert(primary, rows));
    }
    primary.stop();
    successor.promote();
    awaitRows(follower, Site.insert(successor, 10));
    assertThat(follower.query("SELECT pg_is_in_recovery()")).isEqualTo("t");
    ingest.stop();

    follower.stop();
    assertThat(follower.log()).doesNotContain("could not restore file");
  }
}
