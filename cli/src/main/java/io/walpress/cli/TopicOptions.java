package io.walpress.cli;

import io.walpress.options.KafkaOptions;
import io.walpress.topics.Cluster;
import io.walpress.topics.KafkaLogs;
import io.walpress.topics.TopicNames;
import java.io.IOException;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The mixin of the commands that work on one log in Kafka. */
final class TopicOptions {
  @Option(names = "--topic", required = true, paramLabel = "TOPIC", description = "The raw topic.")
  private String topic;

  @Mixin private KafkaOptions kafka;

  String name() {
    return TopicNames.checkRaw(topic.strip());
  }

  Cluster cluster() throws IOException {
    return kafka.cluster();
  }

  KafkaLogs connect() throws IOException {
    return new KafkaLogs(cluster());
  }
}
