package io.walpress.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.walpress.catalog.DictionaryStore;
import io.walpress.codec.Codecs;
import io.walpress.codec.wal.WalSamples;
import io.walpress.embedded.EmbeddedKafka;
import io.walpress.frame.Dictionary;
import io.walpress.frame.Frame;
import io.walpress.frame.FrameHeader;
import io.walpress.frame.LogRecord;
import io.walpress.frame.TestLogs;
import io.walpress.job.EmbeddedJob;
import io.walpress.job.TestJobs;
import io.walpress.topics.Cluster;
import io.walpress.topics.KafkaLogs;
import io.walpress.topics.TestKafka;
import io.walpress.topics.TopicSetup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Logs that the job has compressed on one real broker, read from their copies on another. */
class MirrorTest {
  private static final byte[] TEXT = TestLogs.lines(new Random(1), 300_000);
  private static final List<String> LINES = new String(TEXT, UTF_8).lines().toList();
  private static final WalSamples WAL = WalSamples.POSTGRES_15;
  private static final String SEGMENT = WAL.fileName();

  @TempDir static Path dir;
  private static EmbeddedKafka broker;
  private static Cluster target;

  @BeforeAll
  static void compress() throws IOException {
    Cluster source = TestKafka.cluster();
    Path segment = Files.write(dir.resolve(SEGMENT), WAL.segment());
    for (String topic : List.of("wal-behind", "wal-ahead")) {
      Outcome ingest =
          Outcome.run("ingest", "wal", "--topic", topic, "--bootstrap-server", source, segment);
      assertThat(ingest.exitCode()).as(ingest.err()).isZero();
    }
    try (KafkaLogs logs = new KafkaLogs(source)) {
      for (String topic : List.of("whole", "damaged")) {
        new TopicSetup(logs).createIfMissing(topic, 1);
        Outcome.pipe(TEXT, "ingest", "lines", "--topic", topic, "--bootstrap-server", source);
      }
      byte[] trained = TestLogs.lines(new Random(2), 4000);
      new DictionaryStore(logs, "whole").adopt(Dictionary.of(Codecs.ZSTD, trained), 1);
    }
    String topics = "whole,damaged,wal-behind,wal-ahead";
    try (EmbeddedJob _ =
        TestJobs.start(
            source,
            "--topic",
            topics,
            "--codec",
            "zstd",
            "--boundary",
            "32KiB",
            "--frame",
            "8KiB")) {
      Stream.of(topics.split(","))
          .forEach(topic -> TestJobs.awaitMark(source, new TopicPartition(topic, 0)));
    }
    broker = EmbeddedKafka.start(dir.resolve("broker"), 0);
    target = Cluster.at(broker.bootstrapServer());
  }

  @AfterAll
  static void stop() {
    broker.close();
  }

  @Test
  void copyIsFollowedAsItArrivesAndThenReplaysAndVerifies() throws Exception {
    Mirror mirror = new Mirror(target, "whole");
    CompletableFuture<Outcome> follower =
        CompletableFuture.supplyAsync(
            () -> mirror.run("replay", "--follow", "--count", LINES.size()));

    mirror.copy(Mirror.CATALOG);
    mirror.copy(Mirror.FRAMES, frames -> Mirror.withRestarts(frames.subList(0, 10)));
    Thread.sleep(2000);
    assertThat(follower.getNow(null)).as("the end while the dictionary is on its way").isNull();
    mirror.copy(Mirror.DICTIONARIES);
    mirror.copy(Mirror.FRAMES, frames -> Mirror.withRestarts(frames.subList(7, frames.size())));

    assertGives(follower.get(1, TimeUnit.MINUTES), LINES);
    assertGives(mirror.run("replay"), LINES);
    assertGives(mirror.run("replay", "--offset", 3210), LINES.subList(3210, LINES.size()));
    assertThat(mirror.run("verify").exitCode()).isZero();
    assertThat(mirror.run("status").exitCode()).isZero();
  }

  @Test
  void cataloguedSegmentWhoseFramesAreOnTheirWayIsNotCalledAbsent() {
    Mirror mirror = new Mirror(target, "wal-behind");
    Path restored = dir.resolve("behind");
    mirror.copy(Mirror.CATALOG);
    mirror.copy(Mirror.FRAMES, frames -> frames.subList(0, 3));

    Outcome early = mirror.run("restore", "--timeout", "1s", SEGMENT, restored);
    assertThat(early.exitCode()).isEqualTo(RestoreCommand.FAILED);
    assertThat(early.err()).contains("mirror");
    assertThat(restored).doesNotExist();

    mirror.copy(Mirror.FRAMES);
    assertThat(mirror.run("restore", SEGMENT, restored).exitCode()).isZero();
    assertThat(restored).hasBinaryContent(WAL.segment());
  }

  @Test
  void framesThatAreAheadOfTheirCatalogRestore() {
    Mirror mirror = new Mirror(target, "wal-ahead");
    Path restored = dir.resolve("ahead");
    mirror.copy(Mirror.FRAMES);
    assertThat(mirror.run("restore", SEGMENT, restored).exitCode())
        .isEqualTo(RestoreCommand.FAILED);

    mirror.copy(Mirror.CATALOG, MirrorTest::upToFirstMark);
    Outcome restore = mirror.run("restore", SEGMENT, restored);
    assertThat(restore.exitCode()).as(restore.err()).isZero();
    assertThat(restored).hasBinaryContent(WAL.segment());
  }

  @Test
  void damageCostsTheRestOfOneSpanAndIsSkippedOnlyWhenAsked() {
    Mirror mirror = new Mirror(target, "damaged");
    List<FrameHeader> lost = new ArrayList<>();
    mirror.copy(Mirror.CATALOG);
    mirror.copy(
        Mirror.FRAMES,
        frames -> {
          List<FrameHeader> headers = frames.stream().map(MirrorTest::header).toList();
          headers.subList(10, headers.size()).stream()
              .filter(header -> header.spanId() == headers.get(10).spanId())
              .forEach(lost::add);
          byte[] victim = frames.get(10).value();
          victim[victim.length / 2] ^= 1;
          return frames;
        });
    int first = (int) lost.get(0).firstOffset();
    int end = (int) lost.get(lost.size() - 1).endOffset();
    String range = "offsets " + first + " to " + (end - 1) + " cannot be read";

    Outcome stopped = mirror.run("replay");
    assertThat(stopped.exitCode()).isNotZero();
    assertThat(stopped.err()).contains(range, "--skip-unreadable");
    assertThat(stopped.out().lines().toList()).isEqualTo(LINES.subList(0, first));

    Outcome skipping = mirror.run("replay", "--skip-unreadable");
    List<String> rest = new ArrayList<>(LINES);
    rest.subList(first, end).clear();
    assertGives(skipping, rest);
    assertThat(skipping.err()).contains(range);

    Outcome verify = mirror.run("verify");
    assertThat(verify.exitCode()).isNotZero();
    assertThat(verify.out() + verify.err()).contains(range);
  }

  private static List<LogRecord> upToFirstMark(List<LogRecord> entries) {
    long before =
        entries.stream()
            .takeWhile(entry -> !new String(entry.key(), UTF_8).startsWith("mark/"))
            .count();
    return entries.subList(0, (int) before + 1);
  }

  private static FrameHeader header(LogRecord frame) {
    return Frame.parse(frame.value(), frame.offset()).header();
  }

  private static void assertGives(Outcome replay, List<String> lines) {
    assertThat(replay.exitCode()).as(replay.err()).isZero();
    assertThat(replay.out().lines().toList().equals(lines)).as("the same lines").isTrue();
  }
}
