package io.walpress.cli;

import io.walpress.codec.WalpressException;
import io.walpress.options.Conventions;
import io.walpress.options.KafkaOptions;
import io.walpress.topics.KafkaLogs;
import io.walpress.topics.TopicNames;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The mixin of the commands that work on files, or else on a topic. */
final class TopicOrFiles {
  @Option(names = "--topic", paramLabel = "TOPIC", description = "Work on this raw topic instead.")
  private @Nullable String topic;

  @Mixin private KafkaOptions kafka;

  @Spec(Spec.Target.MIXEE)
  private CommandSpec command;

  /**
   * The topic, or null if the command is about files. Files outrank a topic from the environment.
   */
  @Nullable String topic(List<Path> files) {
    if (!files.isEmpty() && Conventions.isTyped(command, "--topic")) {
      throw new WalpressException("give files or --topic, not both");
    }
    return topic == null || !files.isEmpty() ? null : TopicNames.checkRaw(topic.strip());
  }

  KafkaLogs connect() throws IOException {
    return new KafkaLogs(kafka.cluster());
  }
}
