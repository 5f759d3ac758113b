package io.walpress.benchmarks;

import io.walpress.dictionary.TopicTrainer;
import io.walpress.frame.LogRecord;
import io.walpress.job.EmbeddedJob;
import io.walpress.seek.StoredLog;
import io.walpress.topics.TopicNames;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.apache.kafka.common.TopicPartition;

/**
 * The job's throughput on a backlog in two partitions, with the broker on the same cores. The clock
 * runs from the first output until the mark is at the end, so it includes reading everything back.
 */
final class JobBenchmark {
  private static final int PARTITIONS = 2;

  private final Broker broker;
  private final String topic;
  private long bytes;
  private int trainings;

  private JobBenchmark(Broker broker, List<LogRecord> records, long totalBytes) {
    this.broker = broker;
    this.topic = broker.newTopic(PARTITIONS);
    for (TopicPartition partition : broker.partitions(topic).toList()) {
      bytes += broker.produce(partition, records, totalBytes / PARTITIONS, "none");
    }
  }

  static void run(Setup setup) throws IOException {
    Table table = new Table("", "Copying job, MB/s", "walpress, MB/s", "Share");
    try (Broker broker = new Broker(setup)) {
      new JobBenchmark(broker, Records.ofWal(setup.wal()), 3L << 30)
          .besideCopy("WAL", setup, table);
      new JobBenchmark(broker, Records.ofEvents(setup.events()), 3L << 30)
          .besideCopy("Events", setup, table);
    }
    setup.print(table);
  }

  /** At ten times the default pace, so that a run of seconds has a training in it. */
  static void retraining(Setup setup) throws IOException {
    try (Broker broker = new Broker(setup)) {
      JobBenchmark events = new JobBenchmark(broker, Records.ofEvents(setup.events()), 3L << 30);
      double[] off = new double[setup.rounds()];
      double[] on = new double[off.length];
      events.compress("--retrain-every=0");
      for (int round = 0; round < off.length; round++) {
        off[round] = events.compress("--retrain-every=0");
        on[round] = events.compress("--retrain-every=6m");
      }
      Table table = new Table("", "Off, MB/s", "On, MB/s", "On ÷ off", "Trainings a run");
      double perRun = (double) events.trainings / on.length;
      table.add("Events", median(off), median(on), median(on) / median(off), perRun);
      setup.print(table);
    }
  }

  /** Medians of alternating runs, after one of each for the JIT. */
  private void besideCopy(String name, Setup setup, Table table) {
    double[] copies = new double[setup.rounds()];
    double[] ours = new double[copies.length];
    for (int round = -1; round < copies.length; round++) {
      copies[Math.max(0, round)] = copy();
      ours[Math.max(0, round)] = compress();
    }
    table.add(name, median(copies), median(ours), median(ours) / median(copies));
    broker.delete(topic);
  }

  private double compress(String... options) {
    String[] words = Arrays.copyOf(options, options.length + 1);
    words[options.length] = "--linger=100ms";
    double speed;
    try (EmbeddedJob _ = broker.startJob(topic, PARTITIONS, words)) {
      speed = speed(TopicNames.compressed(topic), () -> broker.awaitMarks(topic));
    }
    StoredLog log = new StoredLog(broker.logs, topic);
    log.dictionaries().refresh();
    trainings += TopicTrainer.trainings(log).size();
    broker.deleteCompanions(topic);
    return speed;
  }

  private double copy() {
    String target = broker.newTopic(PARTITIONS);
    long end = broker.endOffsets(topic);
    double speed;
    try (EmbeddedJob _ = CopyJob.start(broker.cluster, topic, target, PARTITIONS)) {
      speed = speed(target, () -> Broker.await(() -> broker.endOffsets(target) >= end));
    }
    broker.delete(target);
    return speed;
  }

  private double speed(String output, Runnable awaitEnd) {
    Broker.await(() -> broker.endOffsets(output) > 0);
    long start = System.nanoTime();
    awaitEnd.run();
    return bytes * 1e3 / (double) (System.nanoTime() - start);
  }

  static double median(double[] values) {
    return Arrays.stream(values).sorted().toArray()[values.length / 2];
  }
}
