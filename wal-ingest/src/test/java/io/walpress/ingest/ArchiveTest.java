package io.walpress.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.walpress.archive.ArchiveCatalog;
import io.walpress.archive.ArchiveStatus;
import io.walpress.archive.Identity;
import io.walpress.archive.LsnRange;
import io.walpress.archive.Restorer;
import io.walpress.archive.Segment;
import io.walpress.archive.WalArchive;
import io.walpress.archive.WalFileName;
import io.walpress.catalog.Catalog;
import io.walpress.catalog.Gap;
import io.walpress.catalog.Table;
import io.walpress.codec.DamagedException;
import io.walpress.codec.WalpressException;
import io.walpress.codec.wal.Lsn;
import io.walpress.codec.wal.WalAddress;
import io.walpress.codec.wal.WalPage;
import io.walpress.codec.wal.WalSamples;
import io.walpress.frame.LogRecord;
import io.walpress.topics.KafkaLogs;
import io.walpress.topics.TestKafka;
import io.walpress.topics.UnavailableException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What is stored and what recovery is then given, on a real broker with made-up WAL. */
class ArchiveTest {
  private static final int SEGMENT = 1 << 20;
  private static final int HALF = SEGMENT / 2;
  private static final Identity CLUSTER = Identity.of(WalSamples.POSTGRES_18.header());

  @TempDir Path folder;
  private final String topic = TestKafka.newName();
  @AutoClose private final WalWriter writer = WalWriter.open(TestKafka.cluster(), topic);
  @AutoClose private final KafkaLogs logs = new KafkaLogs(TestKafka.cluster());
  @AutoClose private final WalArchive archive = new WalArchive(logs, topic);
  private final Restorer restorer = new Restorer(archive);

  /** Segment {@code number} as a server whose content that seed stands for would write it. */
  private static byte[] segment(int number, int seed) {
    byte[] bytes = new byte[SEGMENT];
    new Random(number * 100L + seed).nextBytes(bytes);
    ByteBuffer.wrap(bytes)
        .order(ByteOrder.LITTLE_ENDIAN)
        .put(WalSamples.POSTGRES_18.segment(), 0, WalPage.LONG_HEADER_BYTES)
        .putLong(8, (long) number * SEGMENT);
    return bytes;
  }

  private static WalFileName name(int timeline, int number) {
    return WalFileName.segment(timeline, (long) number * SEGMENT, SEGMENT);
  }

  private void stream(int timeline, int number, byte[] bytes, int length) throws IOException {
    writer.archive().refreshCatalog().bind(CLUSTER, "the test");
    writer.store(timeline, (long) number * SEGMENT, bytes, length);
  }

  private long ingest(Object name, byte[] bytes) throws IOException {
    return new FileIngester(writer, note -> {})
        .store(Files.write(folder.resolve(name.toString()), bytes));
  }

  private void fork(int timeline, long lsn) throws IOException {
    ingest(
        WalFileName.history(timeline),
        ("1\t" + Lsn.format(lsn) + "\tno recovery target\n").getBytes(UTF_8));
  }

  private byte[] restore(int timeline, int number) throws IOException {
    return restore(timeline, number, null);
  }

  private byte[] restore(int timeline, int number, Path ownCopy) throws IOException {
    Segment segment = restorer.segment(name(timeline, number));
    if (segment == null) {
      return null;
    }
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    segment.writeTo(archive.reader(), out, ownCopy);
    return out.toByteArray();
  }

  private static byte[] padded(byte[] bytes, int length) {
    return Arrays.copyOf(Arrays.copyOf(bytes, length), SEGMENT);
  }

  @Test
  void filesInAnyOrderComeBackAndAHoleIsNeverAbsent() throws IOException {
    ingest(name(1, 5), segment(5, 0));
    ingest(name(1, 3), segment(3, 0));
    assertThatThrownBy(() -> restore(1, 4))
        .hasMessageContaining("is missing")
        .hasMessageContaining("0/400000 to 0/500000");
    assertThatThrownBy(() -> restore(1, 2)).hasMessageContaining("is missing");
    stream(1, 4, segment(4, 0), HALF);
    assertThatThrownBy(() -> restore(1, 4)).hasMessageContaining("is incomplete");
    assertThat(ArchiveStatus.of(archive, false).problems())
        .containsExactly("timeline 1 has a gap from 0/480000 to 0/500000");

    assertThat(ingest(name(1, 4), segment(4, 0))).isEqualTo(HALF);
    for (int number = 3; number <= 5; number++) {
      assertThat(restore(1, number)).isEqualTo(segment(number, 0));
    }
    assertThat(restore(1, 6)).isNull();
    assertThat(ArchiveStatus.of(archive, true).problems()).isEmpty();
  }

  @Test
  void anOffsetIsRoundedDownToTheEarliestSegmentThatHasWalFromThere() throws IOException {
    // Four runs each.
    stream(1, 3, segment(3, 0), SEGMENT);
    stream(1, 4, segment(4, 0), SEGMENT);
    stream(1, 5, segment(5, 0), HALF);
    archive.refresh();
    assertThat(LongStream.rangeClosed(0, 10).map(archive::offsetBeforeSegmentsFrom))
        .containsExactly(0L, 0L, 0L, 0L, 4L, 4L, 4L, 4L, 8L, 8L, 8L);

    ingest(name(1, 2), segment(2, 0));
    assertThat(archive.refresh().offsetBeforeSegmentsFrom(9)).as("before a backfill").isZero();
    assertThat(archive.offsetBeforeSegmentsFrom(14)).isEqualTo(8);
  }

  @Test
  void theSameFileAgainSucceedsAndOtherBytesAreRefusedAsAWhole() throws IOException {
    stream(1, 3, segment(3, 0), HALF);
    byte[] other = segment(3, 0);
    other[HALF - 1] ^= 1;
    assertThatThrownBy(() -> ingest(name(1, 3), other))
        .hasMessageContaining("other bytes at 0/37FFFF");
    assertThat(restore(1, 3)).isEqualTo(padded(segment(3, 0), HALF));
    assertThat(ingest(name(1, 3), segment(3, 0))).isEqualTo(HALF);
    assertThat(ingest(name(1, 3), segment(3, 0))).isZero();

    String backup = name(1, 3) + ".00000028.backup";
    ingest(backup, new byte[] {1, -1});
    ingest(backup, new byte[] {1, -1});
    assertThatThrownBy(() -> ingest(backup, new byte[] {2}))
        .hasMessageContaining("first copy stays");
    assertThat(restorer.smallFile(WalFileName.parse(backup))).containsExactly(1, -1);
  }

  @Test
  void ofTwoFilesOfOneNameAtOnceExactlyOneIsStored() throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(2);
    try (WalWriter second = WalWriter.open(TestKafka.cluster(), topic)) {
      for (int number = 1; number <= 5; number++) {
        List<Callable<byte[]>> rivals = new ArrayList<>();
        for (WalWriter each : List.of(writer, second)) {
          byte[] bytes = segment(number, rivals.size());
          Path file = Files.createTempDirectory(folder, "").resolve(name(1, number).text());
          Files.write(file, bytes);
          rivals.add(() -> {
            try {
              new FileIngester(each, note -> {}).store(file);
              return bytes;
            } catch (WalpressException refused) {
              return null;
            }
          });
        }
        List<byte[]> stored = new ArrayList<>();
        for (Future<byte[]> outcome : threads.invokeAll(rivals)) {
          stored.add(outcome.get());
        }
        assertThat(stored).containsExactlyInAnyOrder(null, restore(1, number));
      }
    } finally {
      threads.shutdown();
    }
  }

  @Test
  void wrongFilesAreRefused() throws IOException {
    ingest(name(1, 3), segment(3, 0));
    byte[] foreign = segment(4, 0);
    foreign[24]++;
    assertThatThrownBy(() -> ingest(name(1, 4), foreign)).hasMessageContaining("topic of its own");
    assertThatThrownBy(() -> ingest(name(1, 4), segment(2, 0)))
        .hasMessageContaining("renamed or recycled");
    assertThatThrownBy(() -> ingest(name(1, 4), Arrays.copyOf(segment(4, 0), HALF)))
        .hasMessageContaining("its header says");
    assertThatThrownBy(() -> ingest(name(1, 4), new byte[0]))
        .hasMessageContaining("does not begin with");
    assertThatThrownBy(() -> ingest("00000002.history", "x".getBytes(UTF_8)))
        .hasMessageContaining("no history file");
    assertThat(restore(1, 4)).isNull();
  }

  @Test
  void anOpenSegmentOrAPartialFileIsStoredOnlyAsFarAsItIsWritten() throws IOException {
    WalSamples sample = WalSamples.POSTGRES_18;
    int number = (int) (sample.header().startLsn() / SEGMENT);
    int[] ends =
        Stream.of(100, 200)
            .mapToInt(i -> (int) (Lsn.parse(sample.waldump().get(i).split(" ", -1)[0]) % SEGMENT))
            .toArray();
    assertThat(ingest(name(1, number), padded(sample.segment(), ends[0]))).isEqualTo(ends[0]);
    assertThat(ingest(name(1, number) + ".partial", padded(sample.segment(), ends[1])))
        .isEqualTo(ends[1] - ends[0]);
    assertThat(restore(1, number)).isEqualTo(padded(sample.segment(), ends[1]));
    ingest(name(1, number), sample.segment());
    assertThat(restore(1, number)).isEqualTo(sample.segment());
  }

  @Test
  void paddingNeverReplacesTheServersLongerCopy() throws IOException {
    stream(1, 3, segment(3, 0), HALF);
    assertThat(restore(1, 3, Files.write(folder.resolve("longer"), segment(3, 0))))
        .isEqualTo(segment(3, 0));
    assertThat(restore(1, 3, Files.write(folder.resolve("shorter"), padded(segment(3, 0), 100))))
        .isEqualTo(padded(segment(3, 0), HALF));
  }

  @Test
  void aTimelineWithoutWalOfItsOwnHidesItsParentsAbandonedWal() throws IOException {
    for (int number = 3; number <= 5; number++) {
      ingest(name(1, number), segment(number, 0));
    }
    fork(2, 4L * SEGMENT + HALF);
    fork(3, 4L * SEGMENT);
    assertThat(restore(2, 3)).isNull();
    assertThat(restore(2, 4)).isEqualTo(padded(segment(4, 0), HALF));
    assertThat(restore(2, 5)).isNull();
    assertThat(restore(3, 4)).isEqualTo(new byte[SEGMENT]);
    assertThat(restore(1, 5)).isEqualTo(segment(5, 0));
  }

  @Test
  void aParentThatStopsShortOfItsChildIsNotTheEnd() throws IOException {
    stream(1, 3, segment(3, 0), HALF);
    ingest(name(2, 6), segment(6, 2));
    assertThatThrownBy(() -> restorer.smallFile(WalFileName.history(2)))
        .hasMessageContaining("lacks 00000002.history");
    fork(2, 5L * SEGMENT + HALF);
    assertThatThrownBy(() -> restore(1, 3)).hasMessageContaining("is incomplete");
    assertThatThrownBy(() -> restore(1, 4)).hasMessageContaining("is missing");
    assertThatThrownBy(() -> restore(2, 5)).hasMessageContaining("is missing");
  }

  @Test
  void aHistoryGivesItsAncestorsAndRefusesRivals() throws IOException {
    ingest(name(3, 9), segment(9, 0));
    assertThat(restorer.smallFile(WalFileName.history(3))).isNull();
    ingest("00000003.history", "1\t0/400000\tone\n\n2\t0/500000\ttwo\n".getBytes(UTF_8));
    assertThat(restorer.smallFile(WalFileName.history(2)))
        .asString(UTF_8)
        .isEqualTo("1\t0/400000\tone\n");
    assertThat(restorer.smallFile(WalFileName.history(4))).isNull();
    assertThatThrownBy(() -> fork(2, 3L * SEGMENT)).hasMessageContaining("another timeline 2");
  }

  @Test
  void aWriterNoticesAnotherThatWroteWhileItWasQuiet() throws Exception {
    stream(1, 3, segment(3, 0), SEGMENT);
    try (WalWriter other = WalWriter.open(TestKafka.cluster(), topic)) {
      other.store(1, 4L * SEGMENT, segment(4, 1), HALF);
    }
    Thread.sleep(600);
    assertThatThrownBy(() -> stream(1, 4, segment(4, 0), HALF))
        .isInstanceOf(ConflictException.class);
    assertThat(restore(1, 4)).isEqualTo(padded(segment(4, 1), HALF));
  }

  @Test
  void twoVersionsOfOneAddressAreNeverServed() throws IOException {
    ingest(name(1, 3), segment(3, 0));
    TestKafka.produce(
        TestKafka.cluster(),
        new TopicPartition(topic, 0),
        List.of(
            new LogRecord(
                0,
                1,
                LogRecord.TimeType.CREATE,
                new WalAddress(1, 3L * SEGMENT + HALF).toKey(),
                List.of(),
                new byte[100])));
    assertThatThrownBy(() -> restore(1, 3))
        .isInstanceOf(DamagedException.class)
        .hasMessageContaining("two versions");
    assertThat(ArchiveStatus.of(archive, true).problems())
        .singleElement()
        .asString()
        .contains("two versions of the WAL at 0/380000");
  }

  @Test
  void anOpenTransactionMakesAbsenceUnprovable() throws IOException {
    ingest(name(1, 3), segment(3, 0));
    try (Producer<byte[], byte[]> stranger =
        TestKafka.cluster().newProducer("none", Map.of("transactional.id", topic))) {
      stranger.initTransactions();
      stranger.beginTransaction();
      TestKafka.cluster().await(stranger.send(new ProducerRecord<>(topic, new byte[1])));
      assertThatThrownBy(() -> restore(1, 4))
          .isInstanceOf(UnavailableException.class)
          .hasMessageContaining("open transaction");
      stranger.abortTransaction();
    }
  }

  @Test
  void aSkipOrExpiredOffsetsAtTheEndAreNotTheEnd() throws IOException {
    ingest(name(1, 3), segment(3, 0));
    Table table = new Catalog(logs, topic).table();
    table.update().put(Gap.KIND, new Gap(4, 9), 0, 4).commit();
    assertThatThrownBy(() -> restore(1, 4))
        .hasMessageContaining("expired before they were compressed");
    archive.entries().record(new ArchiveCatalog.Skip(1, new LsnRange(4L * SEGMENT, 9L * SEGMENT)));
    assertThatThrownBy(() -> restore(1, 4)).hasMessageContaining("0/400000 to 0/900000");
  }

  @Test
  void aRawTopicThatWasCreatedAnewProvesNothing() throws IOException {
    ingest(name(1, 3), segment(3, 0));
    logs.cluster().await(logs.admin().deleteTopics(List.of(topic)).all());
    org.awaitility.Awaitility.await().pollInSameThread().until(() -> logs.describe(topic) == null);
    assertThatThrownBy(() -> restore(1, 4)).hasMessageContaining("no topic");
    TestKafka.createTopic(TestKafka.cluster(), topic, 1, Map.of());
    assertThatThrownBy(() -> restore(1, 4)).hasMessageContaining("created again");
  }
}
