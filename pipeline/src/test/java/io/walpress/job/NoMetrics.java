package io.walpress.job;

import io.walpress.metrics.Metrics;

/** Drops all figures. */
public final class NoMetrics implements Metrics {
  @Override
  public void add(Counter counter, String topic, String kind, long amount) {}

  @Override
  public void set(Gauge gauge, String topic, double value) {}
}
