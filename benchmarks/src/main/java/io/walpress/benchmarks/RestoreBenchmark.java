package io.walpress.benchmarks;

import static java.util.Objects.requireNonNull;

import io.walpress.archive.WalFileName;
import io.walpress.codec.WalpressException;
import io.walpress.embedded.EmbeddedPostgres;
import io.walpress.embedded.PostgresSandbox;
import io.walpress.topics.KafkaLogs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;

/**
 * A call of {@code restore} for each of 100 segments, from frames, beside a call of {@code zstd -d}
 * for each local file. Every round begins with no JVM running but the broker's.
 */
final class RestoreBenchmark {
  private static final int SEGMENTS = 100;
  private static final String TOPIC = "wal";

  /** Rows with random keys and text into two indexes, and changes to older ones. */
  private static final String LOAD =
      """
      INSERT INTO events (account, amount, note)
        SELECT random() * 1e5, random() * 1e3, 'paid by card, reference ' || md5(random()::text)
        FROM generate_series(1, 100000);
      UPDATE events SET amount = amount + 1
        WHERE id > (SELECT max(id) - 100000 FROM events) AND id % 4 = 0;
      SELECT pg_current_wal_lsn() - '0/0' > (SEGMENTS + 2) * 16 * 2 ^ 20
      """;

  private RestoreBenchmark() {}

  static void run(Setup setup) throws Exception {
    try (Programs programs = new Programs(setup);
        PostgresSandbox sandbox = PostgresSandbox.bundled(programs.folder())) {
      List<Path> segments = makeWal(sandbox);
      programs.startLocal(TOPIC);
      programs.run(
          Stream.concat(
                  Stream.of(programs.walpress(), "ingest", "wal", "--topic", TOPIC),
                  segments.stream())
              .toArray());
      programs.run(Stream.concat(Stream.of("zstd", "-q", "-3"), segments.stream()).toArray());
      try (KafkaLogs logs = new KafkaLogs(programs.cluster())) {
        TopicPartition raw = new TopicPartition(TOPIC, 0);
        while (logs.range(raw).start() < logs.highWatermark(raw)) {
          Thread.sleep(200);
        }
      }
      Path target =
          Files.createDirectory(programs.folder().resolve("pg_wal")).resolve("RECOVERYXLOG");
      double[] zstd = new double[setup.rounds()];
      double[] ours = new double[setup.rounds()];
      for (int round = 0; round < setup.rounds(); round++) {
        zstd[round] =
            rate(
                programs,
                segments,
                target,
                file -> List.of("zstd", "-q", "-d", file + ".zst", "-o", target));
        ours[round] =
            rate(
                programs,
                segments,
                target,
                file ->
                    List.of(
                        programs.walpress(),
                        "restore",
                        "--topic",
                        TOPIC,
                        file.getFileName(),
                        target));
        while (requireNonNull(target.toFile().getParentFile().list()).length > 1) {
          // The spool goes when its process ends.
          Thread.sleep(200);
        }
      }
      Table table =
          new Table("Median of " + setup.rounds(), "Segments a second", "Share of zstd's");
      table.add("zstd -d", Programs.median(zstd), 1);
      table.add(
          "walpress restore", Programs.median(ours), Programs.median(ours) / Programs.median(zstd));
      setup.print(table);
    }
  }

  private static List<Path> makeWal(PostgresSandbox sandbox) throws IOException, SQLException {
    EmbeddedPostgres server =
        sandbox.create(16).set("wal_keep_size", "4GB").set("shared_buffers", "512MB").start();
    server.query(
        "CREATE TABLE events (id bigserial PRIMARY KEY, account int, amount numeric(8, 2), note text, at timestamptz DEFAULT clock_timestamp()); CREATE INDEX ON events (account)");
    String load = LOAD.replace("SEGMENTS", String.valueOf(SEGMENTS));
    for (boolean enough = false; !enough; ) {
      enough = server.query(load).equals("t");
    }
    server.close();
    return IntStream.range(2, 2 + SEGMENTS)
        .mapToObj(number ->
            server.walFolder().resolve(WalFileName.segment(1, (long) number << 24, 1 << 24).text()))
        .toList();
  }

  private static double rate(
      Programs programs, List<Path> segments, Path target, Function<Path, List<Object>> command)
      throws IOException {
    long start = System.nanoTime();
    for (Path segment : segments) {
      Files.deleteIfExists(target);
      programs.run(command.apply(segment).toArray());
    }
    double seconds = (System.nanoTime() - start) / 1e9;
    if (Files.mismatch(target, segments.getLast()) >= 0) {
      throw new WalpressException("the last restored segment differs");
    }
    return segments.size() / seconds;
  }
}
