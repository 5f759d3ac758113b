package io.walpress.keeper;

import io.walpress.catalog.Catalog;
import io.walpress.catalog.Mark;
import io.walpress.codec.WalpressException;
import io.walpress.frame.LogRecord;
import io.walpress.metrics.Metrics;
import io.walpress.metrics.Metrics.Gauge;
import io.walpress.topics.KafkaLogs;
import io.walpress.topics.Logs;
import io.walpress.topics.TopicSetup;
import io.walpress.topics.UnavailableException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Measures how far a keeper's marks are behind the raw topics. On the keeper's thread. */
public final class LagGauges {
  private static final Logger LOG = LoggerFactory.getLogger(LagGauges.class);
  private static final long PERIOD_MILLIS = 10_000;

  private final Keeper keeper;
  private final KafkaLogs logs;
  private final Metrics metrics;
  private final InstantSource clock;
  private long dueTime;

  public LagGauges(Keeper keeper, KafkaLogs logs, Metrics metrics, InstantSource clock) {
    this.keeper = keeper;
    this.logs = logs;
    this.metrics = metrics;
    this.clock = clock;
  }

  public void measureIfDue() {
    if (clock.millis() >= dueTime && !keeper.topics().isEmpty()) {
      dueTime = clock.millis() + PERIOD_MILLIS;
      for (KeptTopic kept : keeper.topics()) {
        try {
          measure(kept);
        } catch (UnavailableException e) {
          throw e;
        } catch (WalpressException e) {
          // A missing permission, say, is no reason to stop compressing.
          LOG.warn("{}: cannot measure the lag: {}", kept.log().topic(), e.getMessage());
        }
      }
    }
  }

  private void measure(KeptTopic kept) {
    String topic = kept.log().topic();
    Catalog catalog = kept.log().catalog();
    metrics.set(Gauge.STOPPED_PARTITIONS, topic, (double) keeper.problems(topic));
    if (logs.describe(topic) == null) {
      return;
    }
    double records = 0;
    double bytes = 0;
    double seconds = 0;
    double gaps = 0;
    double stuck = 0;
    for (KeptPartition partition : kept.partitions()) {
      Mark mark = partition.mark();
      Logs.Range raw = logs.range(partition.name);
      long from = Math.max(mark.offset(), raw.start());
      List<LogRecord> oldest =
          from < raw.end() ? logs.read(partition.name, from).records() : List.of();
      if (!oldest.isEmpty()) {
        long behind = raw.end() - from;
        records += (double) behind;
        // Kafka does not tell the size of a range, so the oldest records stand for the rest.
        bytes += behind * oldest.stream().mapToLong(LogRecord::bytes).average().orElseThrow();
        seconds = Math.max(seconds, (clock.millis() - oldest.get(0).timestamp()) / 1000.0);
      }
      gaps += catalog.gaps(partition.name.partition()).size();
      stuck += partition.isStuck() ? 1 : 0;
    }
    metrics.set(Gauge.LAG_RECORDS, topic, records);
    metrics.set(Gauge.LAG_BYTES, topic, bytes);
    metrics.set(Gauge.LAG_SECONDS, topic, seconds);
    metrics.set(Gauge.GAPS, topic, gaps);
    metrics.set(Gauge.STUCK_PARTITIONS, topic, stuck);
    metrics.set(Gauge.MEASURED_TIMESTAMP_SECONDS, topic, clock.millis() / 1000.0);
    Duration retention = new TopicSetup(logs).retention(topic);
    double left = retention == null ? Double.POSITIVE_INFINITY : retention.toSeconds() - seconds;
    metrics.set(Gauge.SECONDS_TO_EXPIRY, topic, left);
  }
}
