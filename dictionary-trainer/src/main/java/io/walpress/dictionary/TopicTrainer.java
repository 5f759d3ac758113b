package io.walpress.dictionary;

import io.walpress.catalog.DictionaryStore;
import io.walpress.catalog.Mark;
import io.walpress.catalog.Table;
import io.walpress.codec.DamagedException;
import io.walpress.frame.Dictionary;
import io.walpress.frame.Settings;
import io.walpress.seek.LogReader;
import io.walpress.seek.ReadMode;
import io.walpress.seek.StoredLog;
import io.walpress.topics.Logs;
import java.time.InstantSource;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Samples a topic, decides on a new dictionary, stores it if it pays, and records the decision. For
 * one thread at a time.
 */
public final class TopicTrainer {
  /** Readers load them all, and each takes up to 1 MiB. */
  public static final int MAX_DICTIONARIES = 32;

  /** No more of a topic is sampled. */
  static final long SAMPLE_BYTES = 16 << 20;

  private static final int MAX_TRAININGS_KEPT = 50;
  private static final Logger LOG = LoggerFactory.getLogger(TopicTrainer.class);

  private final Logs logs;
  private final StoredLog log;
  private final Settings settings;
  private final InstantSource clock;

  public TopicTrainer(Logs logs, String topic, Settings settings, InstantSource clock) {
    this.logs = logs;
    this.log = new StoredLog(logs, topic);
    this.settings = settings;
    this.clock = clock;
  }

  public StoredLog log() {
    return log;
  }

  /** The decisions that are on record, oldest first. */
  public static List<Training> trainings(StoredLog log) {
    return log.dictionaries().table().values(Training.KIND);
  }

  public @Nullable Training lastTraining() {
    log.dictionaries().refresh();
    List<Training> trainings = trainings(log);
    return trainings.isEmpty() ? null : trainings.get(trainings.size() - 1);
  }

  /** What has been compressed of all partitions by now. */
  public Mark.Totals totals() {
    log.catalog().refresh();
    Mark.Totals totals = Mark.Totals.NONE;
    for (int partition = log.partitions() - 1; partition >= 0; partition--) {
      Mark mark = log.catalog().mark(partition);
      totals = mark == null ? totals : totals.plus(mark.totals());
    }
    return totals;
  }

  /**
   * Trains now, on the newest records.
   *
   * @param sinceBytes how much the topic had had when its content last changed. Older records are
   *     not sampled, and a dictionary can expect as much input again as has come since.
   */
  public Training train(long sinceBytes) {
    long topicBytes = totals().rawBytes();
    long recentBytes = Math.max(0, topicBytes - sinceBytes);
    DictionaryStore store = log.dictionaries().refresh();
    Sample sample;
    // A reader of its own, so that a topic holds no decoders between trainings.
    try (LogReader reader =
        new LogReader(logs, ReadMode.FRAMES, LogReader.DEFAULT_BUDGET_BYTES, clock)) {
      sample = TopicSampler.sample(reader, log.topic(), Math.min(recentBytes, SAMPLE_BYTES));
    }
    Trainer.Result result = Trainer.decide(sample, settings, current(store), recentBytes);
    Decision decision = result.decision();
    Dictionary adopted = result.adopted();
    if (adopted != null && !makeRoom(store)) {
      decision = decision.atCap(MAX_DICTIONARIES);
      adopted = null;
      LOG.warn("{}: no new dictionary: {}", log.topic(), decision.reason());
    }
    long now = clock.millis();
    if (adopted != null) {
      store.adopt(adopted, now);
    }
    Training training =
        new Training(
            now, adopted == null ? null : adopted.toString(), decision, topicBytes, sinceBytes);
    record(store.table(), training);
    return training;
  }

  private @Nullable Dictionary current(DictionaryStore store) {
    DictionaryStore.Adoption current = store.current();
    try {
      return current == null ? null : store.get(current.id());
    } catch (DamagedException e) {
      // Writers do without it too, so a new one has only to beat none.
      return null;
    }
  }

  private boolean makeRoom(DictionaryStore store) {
    if (store.adoptions().size() >= MAX_DICTIONARIES) {
      Retirement.retireUnused(log);
    }
    return store.adoptions().size() < MAX_DICTIONARIES;
  }

  private static void record(Table table, Training training) {
    Table.Update update = table.update().put(Training.KIND, training, training.time());
    List<Table.Entry<Training>> earlier = table.entries(Training.KIND);
    earlier.stream()
        .limit(Math.max(0, earlier.size() + 1 - MAX_TRAININGS_KEPT))
        .forEach(old -> update.remove(old.key()));
    update.commit();
  }
}
