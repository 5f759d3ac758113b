package io.walpress.job;

import static org.awaitility.Awaitility.await;

import io.walpress.catalog.Catalog;
import io.walpress.catalog.Mark;
import io.walpress.frame.LogRecord;
import io.walpress.seek.LogReader;
import io.walpress.seek.Scan;
import io.walpress.topics.Cluster;
import io.walpress.topics.KafkaLogs;
import io.walpress.topics.Logs;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.kafka.common.TopicPartition;

/** The real job in tests. */
public final class TestJobs {
  private TestJobs() {}

  /** Starts the job with one task, a short linger, and further words of a command line. */
  public static EmbeddedJob start(Cluster cluster, String... options) {
    return EmbeddedJob.start(config(cluster, options), 1);
  }

  public static JobConfig config(Cluster cluster, String... options) {
    return JobOptions.parse(
        cluster,
        Stream.concat(Stream.of("--linger", "100ms"), Stream.of(options)).toArray(String[]::new));
  }

  /** Waits until the mark has passed all that the raw partition holds now. */
  public static Mark awaitMark(Cluster cluster, TopicPartition partition) {
    try (Logs logs = new KafkaLogs(cluster)) {
      long end = logs.range(partition).end();
      Catalog catalog = new Catalog(logs, partition.topic());
      until(() -> {
        Mark mark = catalog.refresh().mark(partition.partition());
        return mark != null && mark.offset() >= end;
      });
      return catalog.mark(partition.partition());
    }
  }

  /** Waits until the keeper has deleted all that the raw partition holds now. */
  public static void awaitRawDeleted(Cluster cluster, TopicPartition partition) {
    try (Logs logs = new KafkaLogs(cluster)) {
      long end = logs.range(partition).end();
      until(() -> logs.range(partition).start() >= end);
    }
  }

  /** Flink itself, for tests that fail a task. */
  public static MiniCluster flink(EmbeddedJob job) {
    return job.cluster();
  }

  public static void until(Callable<Boolean> condition) {
    await().atMost(Duration.ofSeconds(90)).pollInSameThread().until(condition);
  }

  /** The whole log from an offset, as the reader gives it. */
  public static List<LogRecord> replay(LogReader reader, TopicPartition partition, long from) {
    long end = reader.log(partition.topic()).range(partition.partition()).end();
    List<LogRecord> records = new ArrayList<>();
    try (Scan scan = new Scan(reader, partition, from, end)) {
      for (LogRecord record = scan.next(); record != null; record = scan.next()) {
        records.add(record);
      }
    }
    return records;
  }
}
