package io.walpress.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.walpress.catalog.Catalog;
import io.walpress.catalog.Mark;
import io.walpress.catalog.Table;
import io.walpress.codec.Codecs;
import io.walpress.codec.WalpressException;
import io.walpress.codec.text.EventSamples;
import io.walpress.dictionary.Decision;
import io.walpress.dictionary.Retirement;
import io.walpress.dictionary.TopicTrainer;
import io.walpress.frame.Dictionary;
import io.walpress.frame.LogRecord;
import io.walpress.frame.Settings;
import io.walpress.job.TestEvents;
import io.walpress.job.TestJobs;
import io.walpress.keeper.Trimmer;
import io.walpress.seek.LogReader;
import io.walpress.seek.ReadMode;
import io.walpress.seek.StoredLog;
import io.walpress.topics.Logs;
import io.walpress.topics.TopicNames;
import io.walpress.topics.UnavailableException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Single mishaps that the schedules do not draw, with one task on a Kafka in memory. */
class KeeperTest {
  private static final TopicPartition RAW = new TopicPartition("log", 0);

  private final Random random = new Random(1);
  private boolean down;
  private final MemoryKafka kafka = new MemoryKafka(random, 1, this::failIfDown);
  private final MemoryKafka.Partition raw = kafka.partition(RAW);
  private final MemoryKafka.Partition frames = kafka.partition(TopicNames.compressed(RAW));
  private final EventSamples events = new EventSamples(EventSamples.Kind.ACCESS_LOG, 1);
  private String badSetting;
  private int checks;
  private Duration keepRaw = Duration.ofSeconds(5);
  private Task task = newTask();

  @BeforeEach
  void ownTheTopic() {
    log().catalog().recordOwnership(MemoryKafka.TOPIC_ID);
  }

  @AfterEach
  void close() {
    task.close();
  }

  @Test
  void partitionThatShrankWhileTheJobWasDownStaysStoppedUntilItsEntryIsRemoved() {
    produce(30);
    run(3);
    raw.truncate(25);
    restart();
    run(3);
    produce(20);
    restart();
    run(100);

    assertStoppedWithItsRecords(25);

    catalog().table().update().remove("shrunk/0/").commit();
    run(100);
    assertThat(catalog().problem(0)).isNull();
    assertThat(catalog().mark(0).offset()).isEqualTo(45);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 4})
  void partitionThatShrankAndRegrewWhileTheJobWasDownKeepsItsNewRecords(int holesBelowTheMark) {
    produce(30);
    runUntilMark(30);
    raw.truncate(25);
    produce(5 - holesBelowTheMark);
    raw.end += holesBelowTheMark;
    produce(15);
    restartAnHourLater();
    run(100);

    assertStoppedWithItsRecords(25);

    catalog().table().update().remove("shrunk/0/").commit();
    restart();
    run(100);
    assertThat(catalog().problem(0)).isNull();
    assertThat(catalog().mark(0).offset()).isEqualTo(45);
  }

  @Test
  void compactionBelowTheMarkIsNoLoss() {
    produce(30);
    runUntilMark(30);
    raw.records.tailMap(7L).clear();
    produce(15);
    restartAnHourLater();
    run(100);

    assertThat(catalog().problem(0)).isNull();
    assertThat(catalog().mark(0).offset()).isEqualTo(45);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 5, Integer.MAX_VALUE})
  void lossOfTheLastFramesStopsThePartitionUntilItsMarksAreRemoved(int lostFrames) {
    produce(30);
    runUntilMark(30);
    frames.truncate(Math.max(0, frames.end - lostFrames));
    produce(5);
    List<LogRecord> written = List.copyOf(raw.records.values());
    restartAnHourLater();

    assertStoppedUntilItsMarksAreRemoved(written);
  }

  @Test
  void lossOfFramesIsFoundAfterOthersHaveTakenTheirPlaces() {
    produce(30);
    runUntilMark(30);
    List<LogRecord> written = List.copyOf(raw.records.values());
    replaceLastFrames();
    restartAnHourLater();

    assertStoppedUntilItsMarksAreRemoved(written);
  }

  @Test
  void lossOfFramesUnderARunningJobStopsThePartition() {
    produce(30);
    runUntilMarkWithinGrace(30);
    frames.truncate(frames.end - 2);
    task.keep();
    produce(30);

    assertStoppedUntilItsMarksAreRemoved(List.copyOf(raw.records.values()));
  }

  @Test
  void lossOfFramesThatKafkaDoesNotReportIsFoundBeforeRawRecordsAreDeleted() {
    produce(30);
    List<LogRecord> written = List.copyOf(raw.records.values());
    runUntilMarkWithinGrace(30);
    replaceLastFrames();
    kafka.now += Duration.ofHours(1).toMillis();

    assertStoppedUntilItsMarksAreRemoved(written);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 5})
  void markDoesNotMoveOnOverALossThatKafkaDoesNotReport(int lostFrames) {
    produce(30);
    runUntilMarkWithinGrace(30);
    long end = frames.end;
    frames.truncate(end - lostFrames);
    produce(60);
    while (frames.end <= end) {
      task.compress();
      task.send(0);
    }
    run(20);

    assertThat(catalog().mark(0).offset()).isEqualTo(30);
    assertStoppedUntilItsMarksAreRemoved(List.copyOf(raw.records.values()));
  }

  @Test
  void lossOfFramesThatNoMarkHasPassedIsMadeGood() {
    run(3);
    produce(30);
    List<LogRecord> written = List.copyOf(raw.records.values());
    kafka.refusesPuts = true;
    run(5);
    frames.truncate(frames.end - 2);
    task.keep();
    kafka.refusesPuts = false;
    run(100);

    assertThat(catalog().problem(0)).isNull();
    assertFramesAloneHold(written);
  }

  private void replaceLastFrames() {
    frames.truncate(frames.end - 2);
    frames.append(null, frames.records.get(0L).value());
    frames.append(null, frames.records.get(1L).value());
  }

  private void assertStoppedUntilItsMarksAreRemoved(List<LogRecord> written) {
    run(3);
    for (int second = 0; second < 100; second++) {
      run(1);
      assertThat(catalog().problem(0)).contains("has lost frames", "mark/0/");
    }
    assertThat(raw.start).isZero();

    removeMarks();
    restart();
    run(100);
    assertThat(catalog().problem(0)).isNull();
    assertFramesAloneHold(written);
  }

  @Test
  void lossOfFramesDoesNotHideALossOfRawRecords() {
    produce(30);
    runUntilMark(30);
    frames.truncate(frames.end - 2);
    raw.truncate(10);
    produce(30);
    restartAnHourLater();
    run(100);
    removeMarks();
    restart();
    run(100);

    assertThat(catalog().problem(0)).contains("has shrunk");
    assertThat(raw.start).isZero();
  }

  @ParameterizedTest
  @ValueSource(longs = {0, 3})
  void holeBelowTheMarkIsFilledOnceTheMarksAreRemoved(long position) {
    produce(30);
    List<LogRecord> written = List.copyOf(raw.records.values());
    runUntilMark(30);
    frames.records.remove(position);
    removeMarks();
    restartAnHourLater();
    run(100);

    assertFramesAloneHold(written);
  }

  private void assertFramesAloneHold(List<LogRecord> written) {
    assertThat(raw.records).isEmpty();
    try (LogReader reader = new LogReader(kafka, ReadMode.FRAMES, 1 << 30, kafka)) {
      assertThat(TestJobs.replay(reader, RAW, 0)).isEqualTo(written);
    }
  }

  @Test
  void partitionThatShrinksUnderTheFeedKeepsItsNewRecords() {
    produce(30);
    run(2);
    raw.truncate(25);
    task.compress();
    produce(20);
    run(100);

    assertStoppedWithItsRecords(25);
  }

  @Test
  void refusedOffsetIsRememberedThroughAnOutageInWhichThePartitionRegrows() {
    produce(30);
    run(2);
    raw.truncate(25);
    kafka.afterPoll = () -> down = true;
    assertThatThrownBy(task::compress).isInstanceOf(UnavailableException.class);
    kafka.afterPoll = () -> {};
    down = false;
    produce(20);
    run(100);

    assertStoppedWithItsRecords(25);
  }

  private void assertStoppedWithItsRecords(long firstReused) {
    assertThat(raw.start).isLessThanOrEqualTo(firstReused);
    assertThat(catalog().mark(0).offset()).isLessThanOrEqualTo(30);
    assertThat(catalog().problem(0)).contains("shrunk", "offset 30");
  }

  @Test
  void rawRecordsStayOnceACompanionWouldLoseFrames() {
    produce(10);
    run(100);
    assertThat(raw.start).isEqualTo(10);

    badSetting = "log.compressed has retention.ms=1000";
    produce(10);
    run(100);
    assertThat(raw.start).isEqualTo(10);
    assertThat(catalog().problem(0)).isEqualTo(badSetting);

    badSetting = null;
    run(100);
    assertThat(raw.start).isEqualTo(20);
    assertThat(catalog().problem(0)).isNull();
  }

  @Test
  void companionsAreNotCheckedForEachDeletion() {
    for (int second = 0; second < 100; second++) {
      produce(1);
      run(1);
    }
    assertThat(raw.start).isGreaterThan(80);
    assertThat(checks).isLessThan(7);
  }

  @Test
  void problemIsRecordedAfterTheCatalogHasRefusedIt() {
    run(3);
    kafka.refusesPuts = true;
    task.report(RAW, "a record is too large");
    run(5);
    kafka.refusesPuts = false;
    run(40);

    assertThat(catalog().problem(0)).isEqualTo("a record is too large");
  }

  @Test
  void markStopsOnceTheCatalogRequiresALaterFeature() {
    produce(10);
    run(10);
    kafka.put(new TopicPartition("log.catalog", 0), Map.of("requires/later/", new byte[1]));
    for (int round = 0; round < 5; round++) {
      produce(10);
      run(40);
    }
    kafka.put(
        new TopicPartition("log.catalog", 0), Collections.singletonMap("requires/later/", null));

    assertThat(catalog().mark(0).offset()).isLessThanOrEqualTo(20);
    assertThat(raw.start).isEqualTo(10);
  }

  @Test
  void dictionaryOutlivesALostCatalogUntilItsFramesAreReadAgain() {
    int old = useNewDictionary(0);
    useNewDictionary(1);
    run(100);
    assertThat(raw.start).isEqualTo(raw.end);
    MemoryKafka.Partition entries = kafka.partition(new TopicPartition("log.catalog", 0));
    entries.deleteBefore(entries.end);

    assertThat(Retirement.retireUnused(log())).as("with no mark").isEmpty();
    catalog()
        .table()
        .update()
        .put(Mark.KIND, Mark.atOrigin(MemoryKafka.TOPIC_ID, 0), 0, 0, "a")
        .commit();
    assertThat(Retirement.retireUnused(log())).as("with a mark at the origin").isEmpty();

    restart();
    run(20);
    assertThat(Retirement.retireUnused(log())).as("with its claims").isEmpty();
    Trimmer trimmer = new Trimmer(kafka, log());
    trimmer.execute(trimmer.plan(0, raw.end));
    assertThat(Retirement.retireUnused(log())).containsExactly(old);
  }

  @Test
  void marksThatWereRemovedAreRebuiltFromWhereATrimLeftTheLog() {
    produce(30);
    run(20);
    Trimmer trimmer = new Trimmer(kafka, log());
    trimmer.execute(trimmer.plan(0, 17));
    removeMarks();

    restart();
    run(20);

    assertThat(catalog().problem(0)).isNull();
    assertThat(log().range(0)).isEqualTo(new Logs.Range(17, 30));
    assertThat(catalog().mark(0).offset()).isEqualTo(30);
  }

  @Test
  void atTheCapANewDictionaryIsDeclinedUntilATrim() {
    for (int number = 0; number < TopicTrainer.MAX_DICTIONARIES; number++) {
      useNewDictionary(number);
    }
    produce(1500);
    run(150);
    TopicTrainer trainer =
        new TopicTrainer(kafka, RAW.topic(), new Settings("zstd", 512, 256), kafka);

    Decision declined = trainer.train(0).decision();
    assertThat(declined.verdict()).isEqualTo(Decision.Verdict.AT_CAP);
    assertThat(declined.reason()).contains("32 dictionaries are still needed; trim");
    assertThat(log().dictionaries().refresh().adoptions()).hasSize(TopicTrainer.MAX_DICTIONARIES);

    Trimmer trimmer = new Trimmer(kafka, log());
    trimmer.execute(trimmer.plan(0, 10));
    assertThat(trainer.train(0).decision().adopted()).isTrue();
  }

  @Test
  void mirrorOfAStoppedPartitionIsNotTrimmed() {
    catalog()
        .table()
        .update()
        .put(Mark.KIND, Mark.atOrigin(MemoryKafka.TOPIC_ID + 1, 0), 0, 0, "a")
        .put(Catalog.PROBLEM, "a record is too large", 0)
        .commit();

    assertThatThrownBy(() -> new Trimmer(kafka, log()).plan(0, 0)).hasMessageContaining("mirror");
  }

  /** Compresses five records with it, and returns its id. */
  private int useNewDictionary(int number) {
    Dictionary dictionary =
        Dictionary.of(Codecs.ZSTD, ("dictionary " + number).repeat(4).getBytes(UTF_8));
    log().dictionaries().adopt(dictionary, kafka.now);
    run(4);
    produce(5);
    run(4);
    return dictionary.id();
  }

  private void produce(int count) {
    for (int i = 0; i < count; i++) {
      raw.append(null, TestEvents.next(events, 0, 1).get(0).value());
    }
  }

  private void run(int seconds) {
    for (int turn = 0; turn < 4 * seconds; turn++) {
      kafka.now += 250;
      task.keep();
      task.compress();
      task.send(0);
    }
  }

  /** With no raw record deleted yet, as within the grace period. */
  private void runUntilMark(long offset) {
    Map<Long, LogRecord> records = Map.copyOf(raw.records);
    run(100);
    assertThat(catalog().mark(0).offset()).isEqualTo(offset);
    raw.start = 0;
    raw.records.putAll(records);
  }

  private void runUntilMarkWithinGrace(long offset) {
    keepRaw = Duration.ofMinutes(1);
    restart();
    run(20);
    assertThat(catalog().mark(0).offset()).isEqualTo(offset);
  }

  private void removeMarks() {
    Table table = catalog().table();
    table.keys(Mark.KIND, 0).forEach(key -> table.update().remove(key).commit());
  }

  private void restartAnHourLater() {
    kafka.now += Duration.ofHours(1).toMillis();
    restart();
  }

  private void restart() {
    task.close();
    task = newTask();
  }

  private Task newTask() {
    return new Task(kafka, random, List.of(RAW), keepRaw, this::checkCompanions, problem -> {});
  }

  private void checkCompanions() {
    checks++;
    if (badSetting != null) {
      throw new WalpressException(badSetting);
    }
  }

  private void failIfDown() {
    if (down) {
      throw MemoryKafka.outage();
    }
  }

  private StoredLog log() {
    return new StoredLog(kafka, RAW.topic());
  }

  private Catalog catalog() {
    return log().catalog().refresh();
  }
}
