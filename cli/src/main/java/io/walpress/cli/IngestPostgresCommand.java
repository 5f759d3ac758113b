package io.walpress.cli;

import static java.util.Objects.requireNonNullElse;

import io.walpress.ingest.postgres.IngestMetrics;
import io.walpress.ingest.postgres.PostgresIngester;
import io.walpress.ingest.postgres.PostgresUrl;
import java.io.Closeable;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "postgres",
    description =
        "Streams a PostgreSQL cluster's WAL through a replication slot, until it is stopped.",
    footer =
        "%nThe password comes from PGPASSWORD or ~/.pgpass. In synchronous_standby_names it is called walpress, or as the URL's application_name says.")
final class IngestPostgresCommand implements Callable<Integer> {
  private final Streams streams;

  @Mixin TopicOptions topic;

  @Option(
      names = "--slot",
      paramLabel = "NAME",
      description = "The physical slot, which is created if it is missing. Default: walpress_T.")
  @Nullable String slot;

  @Option(
      names = "--synchronous",
      description =
          "Send WAL on at once. Default: only if the server has synchronous_standby_names set when it is reached.")
  boolean synchronous;

  @Option(
      names = "--skip-gap",
      description = "If the server has dropped WAL that the topic lacks, record a gap and go on.")
  boolean skipGap;

  @Mixin MetricsOptions metrics;

  @Parameters(
      paramLabel = "URL",
      description = "As for psql: postgresql://user@host:port, or with several hosts and commas.")
  String url;

  IngestPostgresCommand(Streams streams) {
    this.streams = streams;
  }

  @Override
  public Integer call() throws IOException {
    String slotName = requireNonNullElse(slot, PostgresIngester.Options.of(topic.name()).slot());
    try (PostgresIngester ingester =
            new PostgresIngester(
                topic.cluster(),
                new PostgresUrl(url, streams.environment()),
                new PostgresIngester.Options(topic.name(), slotName, synchronous, skipGap),
                line -> Failures.print(streams, line));
        Closeable unusedMetrics =
            metrics.serve(IngestMetrics.registry(topic.name(), ingester.progress()))) {
      ingester.run();
    }
    return 0;
  }
}
