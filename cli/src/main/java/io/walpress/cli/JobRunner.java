package io.walpress.cli;

import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.walpress.codec.WalpressException;
import io.walpress.job.EmbeddedJob;
import io.walpress.job.JobConfig;
import io.walpress.metrics.PrometheusBridge;
import org.apache.flink.configuration.Configuration;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The mixin of the commands that run the job in their own process. */
final class JobRunner {
  private static final int MAX_TASKS = 256;

  private final Streams streams;

  @Option(
      names = "--parallelism",
      paramLabel = "N",
      description = "How many tasks share the partitions. Default: ${DEFAULT-VALUE}.")
  private int parallelism = 2;

  @Mixin private MetricsOptions metrics;

  JobRunner(Streams streams) {
    this.streams = streams;
  }

  /** Runs the job until the process is told to end. */
  void run(JobConfig config, Cleanup cleanup) throws InterruptedException {
    if (parallelism < 1 || parallelism > MAX_TASKS) {
      throw new WalpressException("--parallelism must be from 1 to " + MAX_TASKS);
    }
    PrometheusRegistry registry = new PrometheusRegistry();
    cleanup.add(metrics.serve(registry));
    EmbeddedJob job =
        cleanup.add(
            EmbeddedJob.start(
                config, parallelism, new Configuration(), new PrometheusBridge(registry)));
    streams.err().println("ready");
    job.awaitEnd();
  }
}
