package io.walpress.cli;

import io.prometheus.metrics.exporter.httpserver.HTTPServer;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.walpress.codec.WalpressException;
import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The mixin of the commands that can serve metrics. */
final class MetricsOptions {
  @Option(
      names = "--metrics-port",
      paramLabel = "N",
      description = "Serve Prometheus metrics on this port.")
  private @Nullable Integer port;

  @Option(
      names = "--metrics-host",
      paramLabel = "HOST",
      description = "The address for that. Default: ${DEFAULT-VALUE}.")
  private String host = "127.0.0.1";

  /** Serves {@code /metrics}, if that was asked for, until the result is closed. */
  Closeable serve(PrometheusRegistry registry) {
    if (port == null) {
      return () -> {};
    }
    try {
      return HTTPServer.builder().hostname(host).port(port).registry(registry).buildAndStart();
    } catch (IOException | IllegalArgumentException e) {
      throw new WalpressException(
          "cannot serve metrics on " + host + ":" + port + ": " + e.getMessage(), e);
    }
  }
}
