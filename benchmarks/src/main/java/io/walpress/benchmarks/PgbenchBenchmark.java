package io.walpress.benchmarks;

import io.walpress.embedded.EmbeddedPostgres;
import io.walpress.embedded.PostgresSandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Pattern;

/**
 * pgbench on two equal clusters in turn: one streams to pg_receivewal, and one to walpress, whose
 * broker and job share the cores. It needs an installed PostgreSQL, which pg_config or PGBIN names.
 */
final class PgbenchBenchmark {
  private static final int RUNS = 5;
  private static final int RUN_SECONDS = 3;
  private static final int WARM_UP_SECONDS = 15;
  private static final String TOPIC = "wal";
  private static final Pattern TPS = Pattern.compile("tps = ([\\d.]+)");

  private final Programs programs;
  private final Path bin;

  private PgbenchBenchmark(Programs programs) throws IOException {
    this.programs = programs;
    String named = System.getenv("PGBIN");
    this.bin = Path.of(named == null ? programs.run("pg_config", "--bindir").strip() : named);
  }

  static void run(Setup setup) throws Exception {
    try (Programs programs = new Programs(setup)) {
      new PgbenchBenchmark(programs).measure(setup);
    }
  }

  private void measure(Setup setup) throws IOException, SQLException {
    try (PostgresSandbox sandbox = PostgresSandbox.installed(programs.folder(), bin)) {
      programs.export("PGPASSWORD", sandbox.password());
      programs.startLocal(TOPIC);
      EmbeddedPostgres theirs = newCluster(sandbox);
      EmbeddedPostgres ours = newCluster(sandbox);
      Path received = Files.createDirectory(programs.folder().resolve("received"));
      Table table =
          new Table("Median of " + RUNS, "pg_receivewal, tps", "walpress, tps", "Share, %");
      for (boolean synchronous : List.of(false, true)) {
        String mode = synchronous ? "--synchronous" : "--synchronous=false";
        List<Process> receivers =
            List.of(
                programs.start(
                    bin.resolve("pg_receivewal"),
                    "-D",
                    received,
                    "-d",
                    theirs.url(),
                    synchronous ? mode : "--no-loop"),
                programs.start(
                    programs.walpress(), "ingest", "postgres", "--topic", TOPIC, mode, ours.url()));
        for (EmbeddedPostgres server : List.of(theirs, ours)) {
          server
              .set("synchronous_standby_names", synchronous ? "*" : "")
              .query("SELECT pg_reload_conf()");
          server.awaitTrue(
              "SELECT count(*) > 0 FROM pg_stat_replication WHERE state = 'streaming' AND sync_state = '"
                  + (synchronous ? "sync" : "async")
                  + "'");
        }
        tps(theirs, RUN_SECONDS);
        tps(ours, WARM_UP_SECONDS);
        double[][] tps = new double[2][RUNS];
        for (int run = 0; run < RUNS; run++) {
          tps[0][run] = tps(theirs, RUN_SECONDS);
          tps[1][run] = tps(ours, RUN_SECONDS);
        }
        double peer = Programs.median(tps[0]);
        double own = Programs.median(tps[1]);
        table.add(synchronous ? "synchronous" : "asynchronous", peer, own, 100 * own / peer);
        for (Process receiver : receivers) {
          receiver.destroy();
          receiver.onExit().join();
        }
      }
      setup.print(
          "PostgreSQL " + ours.query("SHOW server_version") + ", scale 10, 8 clients, fsync on.");
      setup.print(table);
    }
  }

  private EmbeddedPostgres newCluster(PostgresSandbox sandbox) throws IOException, SQLException {
    EmbeddedPostgres server =
        sandbox
            .create(16)
            .set("fsync", "on")
            .set("wal_keep_size", "1GB")
            .set("max_wal_size", "4GB")
            .start();
    programs.run(bin.resolve("pgbench"), "--initialize", "--scale=10", server.url());
    server.query("CHECKPOINT");
    return server;
  }

  private double tps(EmbeddedPostgres server, int seconds) throws IOException {
    String report =
        programs.run(
            bin.resolve("pgbench"),
            "--no-vacuum",
            "--client=8",
            "--jobs=2",
            "--time=" + seconds,
            server.url());
    return Double.parseDouble(TPS.matcher(report).results().findFirst().orElseThrow().group(1));
  }
}
