package io.walpress.job;

import io.walpress.codec.WalpressException;
import io.walpress.compress.Compressor;
import io.walpress.compress.Timing;
import io.walpress.keeper.Keeper;
import io.walpress.options.ByteSize;
import io.walpress.options.CodecOptions;
import io.walpress.options.Conventions;
import io.walpress.topics.Cluster;
import io.walpress.topics.TopicNames;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The mixin of {@code run}, {@code local} and the job jar. */
public final class JobOptions {
  /** Below this, one busy partition could not keep its span open. */
  private static final long MIN_MEMORY_BYTES = 32 << 20;

  /** On top of the linger time, for a frame to be written and read back. */
  private static final Duration ROUND_TRIP = Duration.ofSeconds(5);

  @Option(
      names = "--topic",
      paramLabel = "TOPIC",
      arity = "1..*",
      split = ",",
      description = "The raw topics to compress.")
  private List<String> topics = List.of();

  @Option(
      names = "--topic-pattern",
      paramLabel = "REGEX",
      description = "Also compress each topic whose whole name matches, now or later.")
  private @Nullable Pattern topicPattern;

  @Mixin private CodecOptions codec;

  @Option(
      names = "--linger",
      paramLabel = "TIME",
      description = "How long a record waits for its frame to fill. Default: 5s.")
  private Duration linger = Timing.DEFAULT.linger();

  @Option(
      names = "--keep-raw",
      paramLabel = "TIME",
      description =
          "How long compressed records stay in a raw topic that walpress created. Default: 1h.")
  private Duration keepRaw = Duration.ofHours(1);

  @Option(
      names = "--memory",
      paramLabel = "SIZE",
      description =
          "What each task's open compressors may hold; its keeper takes half as much again."
              + " Default: ${DEFAULT-VALUE}.")
  private ByteSize memory = new ByteSize(128 << 20);

  @Option(
      names = "--retrain-every",
      paramLabel = "TIME",
      description =
          "How often a new dictionary is considered; sooner when a topic grows or changes."
              + " 0 is never. Default: 1h.")
  private Duration retrainEvery = Duration.ofHours(1);

  @Option(names = "--no-dictionaries", description = "Neither train nor use dictionaries.")
  private boolean noDictionaries;

  public JobConfig config(Cluster cluster) {
    if (topics.isEmpty() && topicPattern == null) {
      throw new WalpressException("say what to compress, with --topic or --topic-pattern");
    }
    if (memory.bytes() < MIN_MEMORY_BYTES) {
      throw new WalpressException(
          "--memory must be " + new ByteSize(MIN_MEMORY_BYTES) + " or more");
    }
    return new JobConfig(
        cluster,
        topics.stream().map(String::strip).map(TopicNames::checkRaw).distinct().toList(),
        topicPattern,
        new Compressor.Config(codec.settings(), Timing.withLinger(linger), memory.bytes()),
        new Keeper.Config(keepRaw, linger.plus(ROUND_TRIP), memory.bytes() / 2, !noDictionaries),
        noDictionaries ? Duration.ZERO : retrainEvery);
  }

  /** The configuration that those words of a command line give. */
  public static JobConfig parse(Cluster cluster, String... arguments) {
    JobOptions options = new JobOptions();
    Conventions.apply(new CommandLine(options), Map.of()).parseArgs(arguments);
    return options.config(cluster);
  }
}
