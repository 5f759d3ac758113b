package io.walpress.cli;

import io.walpress.frame.Dictionary;
import io.walpress.frame.Settings;
import io.walpress.options.ByteSize;
import io.walpress.options.CodecOptions;
import io.walpress.topics.Logs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "estimate",
    description =
        "Shows what walpress would save on your data, beside zstd and lz4. Writes nothing.")
final class EstimateCommand implements Callable<Integer> {
  private final Streams streams;

  @Parameters(
      paramLabel = "FILE",
      description = "Uncompressed files, or folders of them. With none, or with -, stdin.")
  private List<Path> files = new ArrayList<>();

  @Mixin private TopicOrFiles source;
  @Mixin private CodecOptions codec;
  @Mixin private DictionaryOption dictionaryFile;

  @Option(
      names = "--sample",
      paramLabel = "SIZE",
      description = "About how much of the input to measure. Default: ${DEFAULT-VALUE}.")
  private ByteSize sample = new ByteSize(128 << 20);

  @Option(names = "--json", description = "Print JSON.")
  private boolean json;

  EstimateCommand(Streams streams) {
    this.streams = streams;
  }

  @Override
  public Integer call() throws IOException {
    Settings settings = codec.settings();
    Dictionary dictionary = dictionaryFile.forCompressing(settings);
    String topic = source.topic(files);
    if (topic == null) {
      FileEstimate.of(Input.all(files, streams), settings, dictionary, sample.bytes(), streams)
          .print(streams, json);
    } else {
      try (Logs logs = source.connect()) {
        TopicEstimate.of(logs, topic, settings, dictionary, sample.bytes(), streams)
            .print(streams, json);
      }
    }
    return 0;
  }
}
