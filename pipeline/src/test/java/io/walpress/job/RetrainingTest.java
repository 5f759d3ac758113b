package io.walpress.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.walpress.catalog.DictionaryStore;
import io.walpress.catalog.Mark;
import io.walpress.codec.text.EventSamples;
import io.walpress.dictionary.Decision.Verdict;
import io.walpress.dictionary.Retirement;
import io.walpress.dictionary.TopicTrainer;
import io.walpress.frame.Dictionary;
import io.walpress.frame.LogRecord;
import io.walpress.frame.Settings;
import io.walpress.frame.TestLogs;
import io.walpress.keeper.Trimmer;
import io.walpress.seek.LogReader;
import io.walpress.seek.StoredLog;
import io.walpress.seek.UnreadableException;
import io.walpress.topics.Cluster;
import io.walpress.topics.KafkaLogs;
import io.walpress.topics.TestKafka;
import io.walpress.topics.TopicNames;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Dictionaries from training to retirement, on a real broker and MiniCluster. */
class RetrainingTest {
  private final Cluster cluster = TestKafka.cluster();
  private final KafkaLogs logs = new KafkaLogs(cluster);
  private final LogReader reader = new LogReader(logs);
  private final TopicPartition partition = new TopicPartition(TestKafka.newTopic(1, Map.of()), 0);
  private final StoredLog log = reader.log(partition.topic());
  private Mark.Totals totals = Mark.Totals.NONE;

  @AfterEach
  void close() {
    reader.close();
    logs.close();
  }

  @Test
  void changedContentGetsANewDictionaryUnaskedAndTheOldOneRetiresWithItsSpans() {
    EventSamples before = new EventSamples(EventSamples.Kind.ACCESS_LOG, 1);
    EventSamples after = new EventSamples(EventSamples.Kind.CHANGE_EVENTS, 2);
    long changeOffset;
    int oldId;
    try (EmbeddedJob _ = start("--boundary", "4KiB", "--retrain-every", "3s")) {
      double coldRatio = feed(before);
      TestJobs.until(() -> feed(before) > 1.2 * coldRatio);
      oldId = log.dictionaries().refresh().adoptions().get(0).id();
      changeOffset = logs.range(partition).end();

      double ratioAfterChange = feed(after);
      int adoptions = log.dictionaries().refresh().adoptions().size();
      TestJobs.until(() -> feed(after) > 1.3 * ratioAfterChange);
      assertThat(log.dictionaries().refresh().adoptions()).hasSizeGreaterThan(adoptions);
    }
    List<LogRecord> expected = TestKafka.readAll(logs, partition);
    long end = logs.range(partition).end();
    logs.deleteBefore(Map.of(partition, end));
    for (long offset : new long[] {0, changeOffset - 7, changeOffset, changeOffset + 7, end - 7}) {
      assertThat(TestJobs.replay(reader, partition, offset))
          .isEqualTo(TestLogs.from(expected, offset));
    }

    assertThat(Retirement.retireUnused(log)).doesNotContain(oldId);
    missingAndDamagedDictionaryCostOnlyTheirSpans(oldId, expected);

    Trimmer trimmer = new Trimmer(logs, log);
    trimmer.execute(trimmer.plan(0, end - 7));
    assertThat(Retirement.retireUnused(log)).contains(oldId);
    assertThat(logs.range(TopicNames.compressed(partition)).start()).isPositive();
    assertThat(TestJobs.replay(reader, partition, end - 7))
        .isEqualTo(TestLogs.from(expected, end - 7));
  }

  private void missingAndDamagedDictionaryCostOnlyTheirSpans(int id, List<LogRecord> expected) {
    String name = Dictionary.name(id);
    TopicPartition store = new TopicPartition(TopicNames.dictionaries(partition.topic()), 0);
    for (byte[] content : new byte[][] {"damaged".getBytes(UTF_8), null}) {
      logs.put(store, Collections.singletonMap("content/" + name + "/", content));
      try (LogReader fresh = new LogReader(logs)) {
        assertThatThrownBy(() -> TestJobs.replay(fresh, partition, 0))
            .isInstanceOf(UnreadableException.class)
            .hasMessageMatching(".*offsets \\d+ to \\d+ cannot be read.*")
            .hasMessageContaining("needs dictionary " + name)
            .hasMessageContaining(content == null ? store.topic() + " lacks" : "is damaged");
        long last = expected.size() - 1L;
        assertThat(TestJobs.replay(fresh, partition, last))
            .isEqualTo(TestLogs.from(expected, last));
      }
    }
  }

  @Test
  void tinySampleAndRandomDataAreDeclined() {
    Random random = new Random(3);
    try (EmbeddedJob _ = start("--boundary", "4KiB", "--retrain-every", "0")) {
      TopicTrainer trainer =
          new TopicTrainer(logs, partition.topic(), Settings.DEFAULT, InstantSource.system());
      feed(Stream.generate(() -> randomRecord(random)).limit(5).toList());
      assertThat(trainer.train(0).decision().verdict()).isEqualTo(Verdict.SAMPLE_TOO_SMALL);
      feed(Stream.generate(() -> randomRecord(random)).limit(1000).toList());
      assertThat(trainer.train(0).decision().verdict()).isEqualTo(Verdict.WIN_TOO_SMALL);
    }
    DictionaryStore store = log.dictionaries().refresh();
    assertThat(store.adoptions()).isEmpty();
    assertThat(TopicTrainer.trainings(log)).hasSize(2);
  }

  private static LogRecord randomRecord(Random random) {
    byte[] value = new byte[500];
    random.nextBytes(value);
    return new LogRecord(0, -1, LogRecord.TimeType.CREATE, null, List.of(), value);
  }

  private EmbeddedJob start(String... options) {
    return TestJobs.start(
        cluster,
        Stream.concat(Stream.of("--topic", partition.topic()), Stream.of(options))
            .toArray(String[]::new));
  }

  private double feed(EventSamples events) {
    return feed(TestEvents.next(events, 0, 300_000));
  }

  /** Returns the ratio that those records were stored at. */
  private double feed(List<LogRecord> records) {
    TestKafka.produce(cluster, partition, records);
    Mark.Totals earlier = totals;
    totals = TestJobs.awaitMark(cluster, partition).totals();
    return (double) (totals.rawBytes() - earlier.rawBytes())
        / (totals.storedBytes() - earlier.storedBytes());
  }
}
