package io.walpress.options;

import io.walpress.topics.Cluster;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The mixin of every command that talks to Kafka. */
public final class KafkaOptions {
  @Option(
      names = "--bootstrap-server",
      paramLabel = "HOST:PORT",
      description = "Kafka's address, or several with commas. Default: localhost:9092.")
  private @Nullable String bootstrapServer;

  @Option(
      names = "--client-config",
      paramLabel = "FILE",
      description = "Kafka client properties, such as those for TLS and SASL.")
  private @Nullable Path clientConfig;

  public Cluster cluster() throws IOException {
    return Cluster.of(bootstrapServer, clientConfig);
  }
}
