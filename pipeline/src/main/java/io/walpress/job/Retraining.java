package io.walpress.job;

import io.walpress.catalog.Mark;
import io.walpress.dictionary.Schedule;
import io.walpress.dictionary.TopicTrainer;
import io.walpress.dictionary.Training;
import io.walpress.metrics.Metrics;
import io.walpress.topics.Logs;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Retrains a task's topics when their schedules say so. It has a thread of its own and reaches the
 * compressors only through the dictionaries topic, so they never wait for it.
 */
final class Retraining {
  private static final Logger LOG = LoggerFactory.getLogger(Retraining.class);

  /** How often the topics are looked at: as a part of the period, and at the most. */
  private static final int LOOKS_PER_PERIOD = 360;

  private static final Duration MIN_PAUSE = Duration.ofMillis(250);

  private record Topic(TopicTrainer trainer, Schedule schedule) {}

  private final JobConfig config;
  private final Logs logs;
  private final Metrics metrics;
  private final InstantSource clock;
  private final Set<String> names = ConcurrentHashMap.newKeySet();
  private final Map<String, Topic> topics = new HashMap<>();

  Retraining(JobConfig config, Logs logs, Metrics metrics, InstantSource clock) {
    this.config = config;
    this.logs = logs;
    this.metrics = metrics;
    this.clock = clock;
  }

  /** Any thread may call this. */
  void adopt(String topic) {
    names.add(topic);
  }

  void step() throws InterruptedException {
    Thread.sleep(
        Math.max(MIN_PAUSE.toMillis(), config.retrainEvery().toMillis() / LOOKS_PER_PERIOD));
    for (String name : names) {
      try {
        consider(name, topics.computeIfAbsent(name, this::open));
      } catch (RuntimeException | OutOfMemoryError e) {
        if (Thread.interrupted()) {
          throw new InterruptedException();
        }
        LOG.warn(
            "{}: training a dictionary failed, and compression goes on: {}", name, e.toString());
      }
    }
  }

  private Topic open(String name) {
    TopicTrainer trainer = new TopicTrainer(logs, name, config.compressor().settings(), clock);
    Training last = trainer.lastTraining();
    return new Topic(trainer, new Schedule(config.retrainEvery(), last, clock.millis()));
  }

  private void consider(String name, Topic topic) {
    Mark.Totals totals = topic.trainer.totals();
    long start = clock.millis();
    if (topic.schedule.isDue(totals, start)) {
      try {
        Training training = topic.trainer.train(topic.schedule.sinceBytes());
        String verdict = training.decision().verdict().name().toLowerCase(Locale.ROOT);
        LOG.info("{}: dictionary {}: {}", name, verdict, training.decision().reason());
        metrics.add(Metrics.Counter.DICTIONARY_DECISIONS, name, verdict, 1);
        metrics.set(Metrics.Gauge.DICTIONARY_GAIN, name, training.decision().figures().win());
      } finally {
        topic.schedule.trained(totals.rawBytes(), start, clock.millis());
      }
    }
    int kept = topic.trainer.log().dictionaries().refresh().adoptions().size();
    metrics.set(Metrics.Gauge.DICTIONARIES, name, kept);
  }
}
