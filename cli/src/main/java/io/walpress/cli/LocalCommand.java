package io.walpress.cli;

import io.walpress.embedded.EmbeddedKafka;
import io.walpress.embedded.Loopback;
import io.walpress.job.JobConfig;
import io.walpress.job.JobOptions;
import io.walpress.topics.Cluster;
import io.walpress.topics.KafkaLogs;
import io.walpress.topics.TopicSetup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "local",
    description = "Runs a Kafka broker and the job in this process, on loopback.")
final class LocalCommand implements Callable<Integer> {
  @Mixin private JobOptions job;
  @Mixin private JobRunner runner;

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "Where the broker keeps its data. Default: ${DEFAULT-VALUE}.")
  private Path data = Path.of("walpress-data");

  @Option(
      names = "--port",
      paramLabel = "N",
      description = "The broker's port. Default: ${DEFAULT-VALUE}.")
  private int port = 9092;

  @Option(
      names = "--partitions",
      paramLabel = "N",
      description = "How many partitions a missing topic gets. Default: ${DEFAULT-VALUE}.")
  private int partitions = 1;

  @Override
  public Integer call() throws IOException, InterruptedException {
    int freePort = Loopback.checkFree(port);
    JobConfig config = job.config(Cluster.at(Loopback.HOST + ":" + freePort));
    Files.createDirectories(
        data, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    try (Cleanup cleanup = new Cleanup()) {
      // With no replica, only the disk keeps an acknowledged write through a power failure.
      cleanup.add(EmbeddedKafka.start(data, freePort, Map.of("log.flush.interval.messages", "1")));
      try (KafkaLogs logs = new KafkaLogs(config.cluster())) {
        config.topics().forEach(topic -> new TopicSetup(logs).createIfMissing(topic, partitions));
      }
      runner.run(config, cleanup);
    }
    return 0;
  }
}
