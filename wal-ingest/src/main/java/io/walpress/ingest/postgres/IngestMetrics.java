package io.walpress.ingest.postgres;

import io.prometheus.metrics.core.metrics.CounterWithCallback;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.util.function.DoubleSupplier;

/** An ingester's progress as Prometheus metrics. */
public final class IngestMetrics {
  private IngestMetrics() {}

  public static PrometheusRegistry registry(String topic, IngestProgress progress) {
    PrometheusRegistry registry = new PrometheusRegistry();
    counter(registry, topic, "bytes_total", "WAL written to Kafka.", progress::bytes);
    counter(
        registry, topic, "reconnects_total", "New attempts after a failure.", progress::reconnects);
    gauge(
        registry,
        topic,
        "slot_lag_bytes",
        "WAL that the server has and Kafka has not.",
        progress::lagBytes);
    gauge(
        registry,
        topic,
        "flushed_lsn",
        "The LSN up to which Kafka has the WAL.",
        progress::flushedLsn);
    gauge(registry, topic, "connected", "1 while streaming.", () -> progress.isConnected() ? 1 : 0);
    return registry;
  }

  private static void counter(
      PrometheusRegistry registry, String topic, String name, String help, DoubleSupplier value) {
    CounterWithCallback.builder()
        .name("walpress_ingest_" + name)
        .help(help)
        .labelNames("topic")
        .callback(callback -> callback.call(value.getAsDouble(), topic))
        .register(registry);
  }

  private static void gauge(
      PrometheusRegistry registry, String topic, String name, String help, DoubleSupplier value) {
    GaugeWithCallback.builder()
        .name("walpress_ingest_" + name)
        .help(help)
        .labelNames("topic")
        .callback(callback -> callback.call(value.getAsDouble(), topic))
        .register(registry);
  }
}
