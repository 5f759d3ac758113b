package io.walpress.metrics;

import io.prometheus.metrics.core.metrics.CounterWithCallback;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.Metric;
import org.apache.flink.metrics.MetricConfig;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.reporter.MetricReporter;

/**
 * Shows the job's metrics in a Prometheus registry, for a Flink inside this process: Flink's own
 * reporter cannot be kept to loopback. The names are those that deploy/prometheus.yml gives to a
 * cluster's metrics. Threads may share it.
 */
public final class PrometheusBridge implements MetricReporter {
  private static final String PREFIX = "walpress_";
  private static final String TOPIC = "topic";
  private static final String TASK = "subtask_index";

  private record Source(String name, Map<String, String> variables) {}

  private final Map<Metric, Source> sources = new ConcurrentHashMap<>();

  public PrometheusBridge(PrometheusRegistry registry) {
    for (Metrics.Counter counter : Metrics.Counter.values()) {
      List<String> labels = List.of(TOPIC, TASK, counter.label);
      CounterWithCallback.builder()
          .name(PREFIX + counter.metricName())
          .labelNames(labels.toArray(String[]::new))
          .callback(callback -> report(counter.metricName(), labels, callback::call))
          .register(registry);
    }
    for (Metrics.Gauge gauge : Metrics.Gauge.values()) {
      addGauge(registry, gauge.metricName(), gauge.metricName(), List.of(TOPIC, TASK));
    }
    addGauge(registry, "job_restarts", "numRestarts", List.of());
  }

  private void addGauge(
      PrometheusRegistry registry, String name, String flinkName, List<String> labels) {
    GaugeWithCallback.builder()
        .name(PREFIX + name)
        .labelNames(labels.toArray(String[]::new))
        .callback(callback -> report(flinkName, labels, callback::call))
        .register(registry);
  }

  private void report(String name, List<String> labels, BiConsumer<Double, String[]> out) {
    sources.forEach((metric, source) -> {
      if (source.name().equals(name)) {
        Number value =
            metric instanceof Counter counter
                ? counter.getCount()
                : (Number) ((Gauge<?>) metric).getValue();
        out.accept(
            value.doubleValue(),
            labels.stream()
                .map(label -> source.variables().get("<" + label + ">"))
                .toArray(String[]::new));
      }
    });
  }

  @Override
  public void notifyOfAddedMetric(Metric metric, String name, MetricGroup group) {
    sources.put(metric, new Source(name, group.getAllVariables()));
  }

  @Override
  public void notifyOfRemovedMetric(Metric metric, String name, MetricGroup group) {
    sources.remove(metric);
  }

  @Override
  public void open(MetricConfig config) {}

  @Override
  public void close() {}
}
