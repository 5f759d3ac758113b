package io.walpress.job;

import io.walpress.options.Conventions;
import io.walpress.options.KafkaOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The entry point of the jar that {@code flink run} takes. Flink reports what it throws. */
@Command(name = "flink run walpress-job.jar", description = "Compresses Kafka topics.")
public final class JobMain {
  @Mixin private KafkaOptions kafka;
  @Mixin private JobOptions job;

  @Option(names = "--help", usageHelp = true, description = "Show this help.")
  private boolean help;

  private JobMain() {}

  public static void main(String[] args) throws Exception {
    JobMain main = new JobMain();
    CommandLine command = Conventions.apply(new CommandLine(main), System.getenv());
    command.parseArgs(args);
    if (main.help) {
      command.usage(System.out);
      return;
    }
    JobConfig config = main.job.config(main.kafka.cluster());
    Job.prepareTopics(config);
    StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
    Job.define(env, config);
    env.execute();
  }
}
