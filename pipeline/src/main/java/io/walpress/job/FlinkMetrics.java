package io.walpress.job;

import io.walpress.metrics.Metrics;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.ThreadSafeSimpleCounter;

/** Registers each of our metrics with Flink when it is first reported. Threads may share it. */
final class FlinkMetrics implements Metrics {
  private final MetricGroup group;
  private final Map<List<?>, org.apache.flink.metrics.Counter> counters = new ConcurrentHashMap<>();
  private final Map<List<?>, AtomicReference<Double>> gauges = new ConcurrentHashMap<>();

  FlinkMetrics(MetricGroup operator) {
    this.group = operator.addGroup("walpress");
  }

  @Override
  public void add(Counter counter, String topic, String kind, long amount) {
    counters
        .computeIfAbsent(
            List.of(counter, topic, kind),
            key ->
                group
                    .addGroup("topic", topic)
                    .addGroup(counter.label, kind)
                    .counter(counter.metricName(), new ThreadSafeSimpleCounter()))
        .inc(amount);
  }

  @Override
  public void set(Gauge gauge, String topic, double value) {
    gauges
        .computeIfAbsent(
            List.of(gauge, topic),
            key -> {
              AtomicReference<Double> latest = new AtomicReference<>(value);
              group.addGroup("topic", topic).gauge(gauge.metricName(), latest::get);
              return latest;
            })
        .set(value);
  }
}
