package io.walpress.cli;

import static java.util.Objects.requireNonNull;

import com.github.luben.zstd.Zstd;
import io.walpress.archive.Lineage;
import io.walpress.archive.Segment;
import io.walpress.archive.WalArchive;
import io.walpress.archive.WalReplay;
import io.walpress.catalog.Catalog;
import io.walpress.catalog.Mark;
import io.walpress.codec.WalpressException;
import io.walpress.codec.wal.Lsn;
import io.walpress.codec.wal.WalRecordInfo;
import io.walpress.embedded.EmbeddedKafka;
import io.walpress.embedded.EmbeddedPostgres;
import io.walpress.embedded.PostgresSandbox;
import io.walpress.ingest.postgres.PostgresIngester;
import io.walpress.ingest.postgres.PostgresUrl;
import io.walpress.job.EmbeddedJob;
import io.walpress.job.JobConfig;
import io.walpress.job.JobOptions;
import io.walpress.options.ByteSize;
import io.walpress.topics.Cluster;
import io.walpress.topics.KafkaLogs;
import io.walpress.topics.Logs;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import org.apache.flink.configuration.Configuration;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Utils;
import picocli.CommandLine.Command;

@Command(
    name = "demo",
    description = "Shows the whole path on an embedded PostgreSQL, Kafka and Flink, and cleans up.")
final class DemoCommand implements Callable<Integer> {
  private static final String TOPIC = "wal";
  private static final int SEGMENT_MEBIBYTES = 16;
  private static final long LOAD_BYTES = 60 << 20;
  private static final Duration LOAD_LIMIT = Duration.ofSeconds(15);
  private static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final int INTERRUPTED = 130;
  private static final String CHECKSUM =
      "SELECT md5(string_agg(o::text, '' ORDER BY id)) FROM orders o";

  private final Streams streams;

  DemoCommand(Streams streams) {
    this.streams = streams;
  }

  @Override
  public Integer call() throws Exception {
    Cleanup cleanup = new Cleanup();
    try (cleanup) {
      tell(cleanup);
    } catch (Exception e) {
      if (cleanup.isEnding()) {
        return INTERRUPTED;
      }
      throw e;
    }
    streams.println("\nAll servers are stopped and their files removed.");
    return 0;
  }

  private void tell(Cleanup cleanup) throws Exception {
    step("Starting PostgreSQL, a Kafka broker and a Flink cluster, on loopback");
    Path folder = Files.createTempDirectory("walpress-demo-");
    cleanup.add(() -> Utils.delete(folder.toFile()));
    PostgresSandbox sandbox = cleanup.start(() -> PostgresSandbox.bundled(folder));
    EmbeddedPostgres primary =
        sandbox.create(SEGMENT_MEBIBYTES).set("wal_keep_size", "1GB").start();
    Cluster cluster =
        Cluster.at(
            cleanup.start(() -> EmbeddedKafka.start(folder.resolve("kafka"), 0)).bootstrapServer());
    PostgresIngester ingester =
        new PostgresIngester(
            cluster,
            new PostgresUrl(primary.url(), Map.of("PGPASSWORD", primary.password())),
            PostgresIngester.Options.of(TOPIC),
            note -> {});
    Future<?> ingest = cleanup.add(ingester).start();
    await(ingest, "ingest", () -> ingester.progress().isConnected());
    JobConfig job = JobOptions.parse(cluster, "--topic=" + TOPIC, "--keep-raw=0", "--linger=1s");
    Configuration flink =
        Configuration.fromMap(
            Map.of("web.tmpdir", folder.toString(), "io.tmp.dirs", folder.toString()));
    cleanup.start(() -> EmbeddedJob.start(job, 1, flink));
    say(
        "PostgreSQL %s streams its WAL to the topic '%s'.",
        primary.query("SHOW server_version"), TOPIC);

    step("Taking a base backup, then placing orders");
    EmbeddedPostgres backup = primary.backUp();
    try (Progress progress = new Progress(streams, "   WAL", LOAD_BYTES)) {
      DemoLoad.run(primary, LOAD_BYTES, LOAD_LIMIT, progress::add);
    }
    long orders = Long.parseLong(primary.query("SELECT count(*) FROM orders"));
    String checksum = primary.query(CHECKSUM);
    String before = primary.query("SELECT clock_timestamp()");
    say("%,d orders by %s.", orders, before);

    step("Someone runs DROP TABLE orders");
    long dropLsn = Lsn.parse(primary.query("SELECT pg_current_wal_insert_lsn()"));
    primary.query("DROP TABLE orders");
    primary.query("SELECT pg_switch_wal()");
    long endLsn = Lsn.parse(primary.query("SELECT pg_current_wal_flush_lsn()"));
    await(ingest, "ingest", () -> ingester.progress().flushedLsn() >= endLsn);
    ingester.close();
    primary.close();

    try (KafkaLogs logs = new KafkaLogs(cluster);
        WalArchive archive = new WalArchive(logs, TOPIC)) {
      step("Waiting until all is compressed, and the raw topic has dropped it");
      await(
          new CompletableFuture<>(),
          "the job",
          () -> {
            Logs.Range raw = logs.range(new TopicPartition(TOPIC, 0));
            return raw.start() == raw.end();
          });
      compare(
          archive.refresh(),
          primary,
          requireNonNull(new Catalog(logs, TOPIC).refresh().mark(0)).totals());
      seek(archive, dropLsn);
    }

    step("Recovering the base backup to just before the DROP, with 'walpress restore'");
    backup.recoverWith(restoreCommand(cluster)).set("recovery_target_time", before).start();
    if (!backup.query(CHECKSUM).equals(checksum)) {
      throw new WalpressException("the recovered orders differ from the original ones");
    }
    say("All %,d orders are back, with the same checksum.", orders);
  }

  private void compare(WalArchive archive, EmbeddedPostgres primary, Mark.Totals totals)
      throws IOException {
    Lineage lineage = archive.lineage(1);
    long zstdBytes = 0;
    int count = 0;
    for (Segment segment =
            Segment.at(archive.identity(), lineage, lineage.stored().getFirst().start());
        segment.isComplete();
        segment = segment.next()) {
      byte[] original = Files.readAllBytes(primary.walFolder().resolve(segment.name().text()));
      ByteArrayOutputStream restored = new ByteArrayOutputStream(original.length);
      segment.writeTo(archive.reader(), restored);
      if (!Arrays.equals(restored.toByteArray(), original)) {
        throw new WalpressException(
            "the restored " + segment.name() + " differs from the one in pg_wal");
      }
      zstdBytes += Zstd.compress(original, 3).length;
      count++;
    }
    say("%d restored segments are identical to those in pg_wal.%n", count);
    long walBytes = (long) count * archive.identity().segmentBytes();
    String row = "%-9s %10s  %5.1fx  %s";
    for (Map.Entry<String, Long> size :
        List.of(
            Map.entry("pg_wal", walBytes),
            Map.entry("zstd -3", zstdBytes),
            Map.entry("walpress", totals.storedBytes()))) {
      say(
          row,
          size.getKey(),
          ByteSize.format(size.getValue()),
          (double) walBytes / size.getValue(),
          Estimate.bar((double) size.getValue() / walBytes));
    }
  }

  private void seek(WalArchive archive, long dropLsn) throws IOException {
    step("Seeking to three LSNs, the last of them the DROP's");
    for (long lsn : List.of(dropLsn - LOAD_BYTES / 5, dropLsn - LOAD_BYTES / 10, dropLsn)) {
      long start = System.nanoTime();
      WalRecordInfo record = requireNonNull(new WalReplay(archive, null, lsn).next());
      say(
          "%4d ms  %s",
          Duration.ofNanos(System.nanoTime() - start).toMillis(), WalLines.line(record));
    }
  }

  /** The distribution that this class is running from, quoted for the shell and for PostgreSQL. */
  private static String restoreCommand(Cluster cluster) throws URISyntaxException {
    Path jar =
        Path.of(DemoCommand.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    String launcher = jar.resolveSibling("../bin/walpress").normalize().toString();
    return "'%s' restore --bootstrap-server %s --topic %s --timeout 1m %%f %%p"
        .formatted(launcher.replace("'", "'\\''").replace("%", "%%"), cluster, TOPIC);
  }

  private static void await(Future<?> task, String what, BooleanSupplier done) throws Exception {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (!done.getAsBoolean()) {
      if (task.isDone() || System.nanoTime() - deadline > 0) {
        if (task.isDone()) {
          task.get();
        }
        throw new WalpressException(what + " has stopped getting on");
      }
      Thread.sleep(50);
    }
  }

  private void step(String title) throws IOException {
    streams.println("\n== " + title);
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private void say(String format, Object... values) throws IOException {
    streams.println("   " + String.format(Locale.ROOT, format, values));
  }
}
