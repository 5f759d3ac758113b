package io.walpress.metrics;

/** Where a task reports its figures, by topic. Threads may share it. */
public interface Metrics {
  Metrics NONE =
      new Metrics() {
        @Override
        public void add(Counter counter, String topic, String kind, long amount) {}

        @Override
        public void set(Gauge gauge, String topic, double value) {}
      };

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
    DICTIONARY_GAIN
  }

  void add(Counter counter, String topic, String kind, long amount);

  void set(Gauge gauge, String topic, double value);
}
