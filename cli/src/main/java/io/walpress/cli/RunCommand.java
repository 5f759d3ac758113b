package io.walpress.cli;

import io.walpress.job.JobOptions;
import io.walpress.options.KafkaOptions;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "run",
    description = "Compresses topics of an existing Kafka, on a Flink inside this process.")
final class RunCommand implements Callable<Integer> {
  @Mixin private KafkaOptions kafka;
  @Mixin private JobOptions job;
  @Mixin private JobRunner runner;

  @Override
  public Integer call() throws IOException, InterruptedException {
    try (Cleanup cleanup = new Cleanup()) {
      runner.run(job.config(kafka.cluster()), cleanup);
    }
    return 0;
  }
}
