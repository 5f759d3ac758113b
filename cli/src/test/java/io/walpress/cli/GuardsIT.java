package io.walpress.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.walpress.archive.WalFileName;
import io.walpress.codec.wal.Lsn;
import io.walpress.codec.wal.WalSamples;
import io.walpress.embedded.EmbeddedKafka;
import io.walpress.embedded.EmbeddedPostgres;
import io.walpress.embedded.Loopback;
import io.walpress.ingest.postgres.PostgresIngester;
import io.walpress.job.TestJobs;
import io.walpress.topics.Cluster;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.KeyStore;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a wrong server, topic or command line leads to. */
class GuardsIT {
  private static final WalSamples SAMPLE = WalSamples.POSTGRES_18;
  private static final String NAME = nameAfter(0);

  @AutoClose private final Site site = new Site(18);
  @TempDir Path folder;

  private static String nameAfter(int segments) {
    return WalFileName.segment(1, SAMPLE.header().startLsn() + ((long) segments << 20), 1 << 20)
        .text();
  }

  private Path sampleFile() throws IOException {
    return Files.write(folder.resolve(NAME), SAMPLE.segment());
  }

  private static void assertOneLine(Outcome outcome, int exitCode, String cause) {
    assertThat(outcome.err().lines()).singleElement().asString().contains(cause);
    assertThat(outcome.exitCode()).isEqualTo(exitCode);
  }

  private Outcome restore(Map<String, String> environment, String topic, Object... rest)
      throws Exception {
    Map<String, String> all = new HashMap<>(environment);
    all.put("TMPDIR", folder.toString());
    return Launcher.run(
        all,
        Stream.concat(
                Stream.of("restore", "--bootstrap-server", site.cluster, "--topic", topic),
                Stream.of(rest))
            .toArray());
  }

  @Test
  void restoreExitsOneOnlyForWhatIsProvenAbsent() throws Exception {
    site.run("ingest wal", sampleFile());
    Path target = folder.resolve("a target");
    Map<String, String> none = Map.of();
    assertThat(restore(none, site.topic, NAME, target).exitCode()).isZero();
    assertThat(target).hasBinaryContent(SAMPLE.segment());
    Files.delete(target);
    for (Outcome absent :
        List.of(
            restore(none, site.topic, nameAfter(1), target),
            restore(none, site.topic, "00000002.history", target),
            restore(none, site.topic, nameAfter(1), target, "--timeout", "9s"))) {
      assertThat(absent.err()).isEmpty();
      assertThat(absent.exitCode()).isOne();
    }
    assertOneLine(restore(none, site.topic, nameAfter(-1), target), 126, "is missing");
    assertOneLine(restore(none, "unknown", NAME, target), 126, "no topic 'unknown'");
    assertOneLine(restore(none, site.topic, "--timeout", "5", NAME, target), 126, "not a duration");
    assertOneLine(restore(none, site.topic, "nonsense", target), 126, "not the name of a WAL file");
    assertOneLine(restore(none, site.topic, NAME, folder.resolve("no/such")), 126, "no such file");
    for (String options : List.of("-Xmx1k", "-version", "-XX:MaxMetaspaceSize=2m")) {
      assertThat(
              restore(Map.of("WALPRESS_JAVA_OPTS", options), site.topic, NAME, target).exitCode())
          .as(options)
          .isEqualTo(126);
    }
    assertThat(restore(Map.of("JAVA_HOME", "/nowhere"), site.topic, NAME, target).exitCode())
        .isGreaterThan(125);
    assertThat(
            Launcher.run(none, "restor", "--topic", site.topic, NAME, "pg_wal/RECOVERYXLOG")
                .exitCode())
        .isEqualTo(126);
    assertThat(target).doesNotExist();
    TestJobs.until(
        () -> folder.toFile().list((dir, name) -> name.startsWith("walpress-")).length == 0);
  }

  @Test
  void aKilledPrefetcherCostsOnlyTime() throws Exception {
    site.run("ingest wal", sampleFile());
    Path target = folder.resolve("target");
    restore(Map.of(), site.topic, NAME, target);
    List<ProcessHandle> servers =
        ProcessHandle.allProcesses()
            .filter(process ->
                List.of(process.info().arguments().orElse(new String[0]))
                    .contains(target.toString()))
            .toList();
    assertThat(servers).hasSize(1).allMatch(ProcessHandle::destroyForcibly);
    Files.delete(target);
    assertThat(restore(Map.of(), site.topic, NAME, target).exitCode()).isZero();
    assertThat(target).hasBinaryContent(SAMPLE.segment());
  }

  @Test
  void anotherClusterIsRefusedByIngestAndByRestore() throws Exception {
    site.run("ingest wal", sampleFile());
    EmbeddedPostgres other = site.newCluster(1).start();
    assertThatThrownBy(() -> site.ingest(other))
        .hasStackTraceContaining("after pg_upgrade start a new topic");
    assertThat(other.query("SELECT count(*) FROM pg_replication_slots")).isEqualTo("0");

    EmbeddedPostgres recovery = site.recovery(site.backUp(other)).launch();
    TestJobs.until(() -> !recovery.isRunning());
    assertThat(recovery.log()).contains("but this data directory is cluster");
  }

  @Test
  void aCopyThatWentItsOwnWayIsRefused() throws Exception {
    EmbeddedPostgres original = site.newCluster(1).start();
    Site.insert(original, 100);
    site.ingest(original).catchUp(original).stop();
    EmbeddedPostgres copy = site.newCluster(1).start();
    assertThatThrownBy(() -> site.ingest(copy)).hasStackTraceContaining("is an old copy");
    Site.insert(copy, 1000);
    assertThatThrownBy(() -> site.ingest(copy)).hasStackTraceContaining("already has other bytes");
    assertThat(copy.query("SELECT count(*) FROM pg_replication_slots")).isEqualTo("0");
    assertThat(site.run("verify").exitCode()).isZero();
  }

  @Test
  void streamsOverTlsFromAServerThatTheRootCertificateVouchesFor() throws Exception {
    EmbeddedPostgres server = site.newCluster(1);
    String stranger = server.url() + "?sslmode=require&sslrootcert=" + certify("stranger");
    Path certificate = certify("server");
    server
        .set("ssl", "on")
        .set("ssl_cert_file", certificate)
        .set("ssl_key_file", folder.resolve("server.key"));
    Files.writeString(
        server.data().resolve("pg_hba.conf"),
        "hostssl all,replication all 127.0.0.1/32 scram-sha-256\n");
    server.start();
    assertOneLine(site.run("ingest postgres", stranger), 1, "SSL error");

    String url = server.url() + "?sslmode=verify-full&sslrootcert=" + certificate;
    Site.Ingest ingest =
        site.ingest(url, server.password(), PostgresIngester.Options.of(site.topic));
    server.query(
        "DO $$ BEGIN FOR i IN 1..20000 LOOP INSERT INTO t VALUES (i); COMMIT; END LOOP; END $$");
    ingest.catchUp(server).stop();
    assertThat(site.assertEqualsPgWal(server, 1)).isPositive();
  }

  /** Makes a key and a certificate for the loopback address, and returns the certificate. */
  private Path certify(String name) throws Exception {
    Path file = folder.resolve(name + ".p12");
    char[] secret = "secret".toCharArray();
    new ProcessBuilder(
            System.getProperty("java.home") + "/bin/keytool",
            "-genkeypair",
            "-keyalg",
            "EC",
            "-dname",
            "CN=" + name,
            "-ext",
            "san=ip:" + Loopback.HOST,
            "-alias",
            name,
            "-storepass",
            "secret",
            "-keystore",
            file.toString())
        .start()
        .waitFor();
    KeyStore store = KeyStore.getInstance(file.toFile(), secret);
    Path key = pem(name + ".key", "PRIVATE KEY", store.getKey(name, secret).getEncoded());
    Files.setPosixFilePermissions(key, PosixFilePermissions.fromString("rw-------"));
    return pem(name + ".crt", "CERTIFICATE", store.getCertificate(name).getEncoded());
  }

  private Path pem(String name, String kind, byte[] content) throws IOException {
    String text = Base64.getMimeEncoder().encodeToString(content);
    return Files.writeString(
        folder.resolve(name),
        "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n".formatted(kind, text));
  }

  @Test
  void ingestOutlastsABrokerThatComesBackWithoutItsLastWrites() throws Exception {
    Path data = folder.resolve("kafka");
    AtomicReference<EmbeddedKafka> broker = new AtomicReference<>(EmbeddedKafka.start(data, 0));
    site.own(() -> broker.get().close());
    site.cluster = Cluster.at(broker.get().bootstrapServer());
    EmbeddedPostgres server = site.newCluster(1).start();
    Site.Ingest ingest = site.ingest(server).catchUp(server);
    Path log = data.resolve("log/" + site.topic + "-0/00000000000000000000.log");
    long kept = Files.size(log);
    Site.insert(server, 20_000);
    ingest.catchUp(server);

    // What a power failure does to a broker without replicas.
    broker.get().close();
    try (FileChannel file = FileChannel.open(log, StandardOpenOption.WRITE)) {
      file.truncate(kept);
    }
    Files.delete(data.resolve("log/.kafka_cleanshutdown"));
    Files.delete(data.resolve("log/recovery-point-offset-checkpoint"));
    broker.set(EmbeddedKafka.start(data, broker.get().port()));
    Site.insert(server, 10_000);
    ingest.catchUp(server).stop();
    assertThat(site.assertEqualsPgWal(server, 1)).isGreaterThan(3);
  }

  @Test
  void eachMistakeGivesOneClearLine() throws Exception {
    EmbeddedPostgres server = site.newCluster(1).start();
    String wrong = server.url().replace("@", ":hunter2@");
    Outcome verbose =
        Launcher.run(
            Map.of(),
            "ingest",
            "postgres",
            "-v",
            "--bootstrap-server",
            site.cluster,
            "--topic",
            site.topic,
            wrong);
    assertThat(verbose.err()).contains("password authentication failed").doesNotContain("hunter2");
    assertThat(site.run("ingest postgres", wrong, wrong).err())
        .contains("Unmatched")
        .doesNotContain("hunter2");
    assertOneLine(site.run("ingest postgres", wrong), 1, "password authentication failed");
    assertOneLine(
        site.run("ingest postgres", server.url() + "?sslmode=require"), 1, "does not support SSL");
    server.stop();
    assertOneLine(site.run("ingest postgres", server.url()), 1, "Connection refused");
    assertOneLine(site.run("ingest wal", folder.resolve(NAME)), 1, "no such file");
    assertOneLine(site.run("replay", "--lsn", "0/1"), 1, "no topic");

    Path file = sampleFile();
    site.run("ingest wal", file);
    assertOneLine(site.run("replay", "--lsn", "5/0"), 1, "5/0 is outside the WAL");
    assertOneLine(site.run("replay", "--lsn", "0/1", "--timeline", 7), 1, "no timeline 7");
    assertOneLine(site.run("replay", "--lsn", "12"), 2, "not an LSN");

    site.cluster = Cluster.at(Loopback.HOST + ":" + server.port());
    Path config = Files.writeString(folder.resolve("client"), "default.api.timeout.ms=500");
    assertOneLine(site.run("ingest wal", "--client-config", config, file), 1, "cannot reach Kafka");
    assertOneLine(
        site.run("restore", "--timeout", "1s", NAME, folder.resolve("x")),
        126,
        "cannot reach Kafka");
  }

  @Test
  void replayAgreesWithPgWaldumpFromAnyLsn() throws Exception {
    site.run("ingest wal", sampleFile());
    List<String> expected =
        SAMPLE.waldump().stream()
            .map(line -> line.split(" ", -1))
            .map(words ->
                "%s xid=%s rmgr=%s len=%s"
                    .formatted(Lsn.format(Lsn.parse(words[0])), words[3], words[1], words[2]))
            .toList();
    for (int first : new Random(1).ints(5, 0, expected.size()).toArray()) {
      Outcome replay = site.run("replay", "--lsn", expected.get(first).split(" ", -1)[0]);
      assertThat(
              replay.out().lines().map(line -> line.replaceAll(" (blocks|time)=.*", "")).toList())
          .isEqualTo(expected.subList(first, expected.size()));
    }
  }

  @Test
  void replayFollowsTheStreamAndMetricsShowIt() throws Exception {
    EmbeddedPostgres server = site.newCluster(1).start();
    int port = Loopback.freePort();
    Process ingest =
        Launcher.command(
                Map.of("PGPASSWORD", server.password()),
                "ingest",
                "postgres",
                "--metrics-port",
                port,
                "--bootstrap-server",
                site.cluster,
                "--topic",
                site.topic,
                server.url())
            .start();
    site.own(ingest::destroyForcibly);
    String lsn = server.query("SELECT pg_current_wal_flush_lsn()");
    server.awaitTrue("SELECT flush_lsn >= '" + lsn + "' FROM pg_stat_replication");
    Future<Outcome> follower =
        CompletableFuture.supplyAsync(
            () -> site.run("replay", "--lsn", lsn, "--follow", "--count", 5000));
    Site.insert(server, 3000);
    assertThat(follower.get().out().lines()).hasSize(5000);

    try (InputStream page =
        URI.create("http://" + Loopback.HOST + ":" + port + "/metrics").toURL().openStream()) {
      String label = "{topic=\"" + site.topic + "\"} ";
      assertThat(new String(page.readAllBytes(), UTF_8))
          .contains(
              "walpress_ingest_connected" + label + "1",
              "walpress_ingest_reconnects_total" + label + "0",
              "walpress_ingest_bytes_total" + label,
              "walpress_ingest_slot_lag_bytes" + label,
              "walpress_ingest_flushed_lsn" + label);
    }
  }

  @Test
  @Tag("long")
  void theDemoEndsWellAndLeavesNothing() throws Exception {
    Outcome demo = Launcher.run(Map.of("WALPRESS_JAVA_OPTS", "-Djava.io.tmpdir=" + folder), "demo");
    assertThat(demo.err()).isEmpty();
    assertThat(demo.out()).contains("identical to those in pg_wal", "orders are back");
    assertThat(demo.exitCode()).isZero();
    assertThat(folder).isEmptyDirectory();
  }
}
