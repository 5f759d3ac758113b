package io.walpress.metrics;

import java.util.Locale;

/** Where a task reports its figures, by topic. Threads may share it. */
public interface Metrics {
  /** Counters, each split by the label that it names. */
  enum Counter {
    BYTES_IN("codec"),
    BYTES_OUT("codec"),
    FRAMES("codec"),
    SPANS("codec"),
    DICTIONARY_DECISIONS("verdict");

    public final String label;

    Counter(String label) {
      this.label = label;
    }

    public String metricName() {
      return name().toLowerCase(Locale.ROOT) + "_total";
    }
  }

  /** Gauges, each over the partitions of the topic that one task has. */
  enum Gauge {
    LAG_RECORDS,
    LAG_BYTES,
    LAG_SECONDS,
    SECONDS_TO_EXPIRY,
    GAPS,
    STOPPED_PARTITIONS,
    STUCK_PARTITIONS,
    DICTIONARIES,
    DICTIONARY_GAIN,
    /**
     * When the lag was last measured. While Kafka is out of reach, the other gauges stand still.
     */
    MEASURED_TIMESTAMP_SECONDS;

    public String metricName() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  void add(Counter counter, String topic, String kind, long amount);

  void set(Gauge gauge, String topic, double value);
}
