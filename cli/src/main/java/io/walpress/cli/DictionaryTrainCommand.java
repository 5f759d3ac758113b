package io.walpress.cli;

import io.walpress.codec.WalpressException;
import io.walpress.dictionary.Decision;
import io.walpress.dictionary.Sample;
import io.walpress.dictionary.TopicTrainer;
import io.walpress.dictionary.Trainer;
import io.walpress.dictionary.Training;
import io.walpress.frame.Dictionary;
import io.walpress.frame.Settings;
import io.walpress.options.ByteSize;
import io.walpress.options.CodecOptions;
import io.walpress.topics.Logs;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "train",
    description = {
      "Trains a dictionary, and keeps it if it pays on a part of the sample that it has not seen.",
      "Give the --codec and --boundary that you will compress with. Exits 1 if it does not pay."
    })
final class DictionaryTrainCommand implements Callable<Integer> {
  private final Streams streams;

  @Parameters(
      paramLabel = "SAMPLE",
      description = "Files or folders, oldest first. With none, or with -, stdin.")
  private List<Path> files = new ArrayList<>();

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "Where a dictionary for files goes.")
  private @Nullable Path output;

  @Option(
      names = {"-f", "--force"},
      description = "Overwrite FILE if it exists.")
  private boolean force;

  @Mixin private TopicOrFiles source;
  @Mixin private CodecOptions codec;

  @Option(
      names = "--volume",
      paramLabel = "SIZE",
      description =
          "The input over which the dictionary has to repay its own size. Default: ${DEFAULT-VALUE}.")
  private ByteSize volume = new ByteSize(1 << 30);

  @Option(names = "--json", description = "Print the decision as JSON.")
  private boolean json;

  DictionaryTrainCommand(Streams streams) {
    this.streams = streams;
  }

  @Override
  public Integer call() throws IOException {
    Settings settings = codec.settings();
    String topic = output == null ? source.topic(files) : null;
    if (topic != null) {
      return trainTopic(topic, settings);
    }
    if (output == null) {
      throw new WalpressException("give --topic, or -o FILE and the files to train on");
    }
    List<Input> inputs = Input.all(files, streams);
    try (OutputFile file = new OutputFile(output, force)) {
      Trainer.Result result =
          Trainer.decide(sample(inputs, settings), settings, null, volume.bytes());
      Dictionary adopted = result.adopted();
      if (adopted != null) {
        file.stream().write(adopted.toBytes());
        file.commit();
      }
      print(result.decision());
      if (adopted == null) {
        throw new WalpressException(
            "no dictionary written: %s; dictionaries pay on short spans, and --boundary is %s"
                .formatted(result.decision().reason(), ByteSize.format(settings.boundaryBytes())));
      }
      streams
          .err()
          .println(
              "Wrote dictionary "
                  + adopted
                  + " to "
                  + output
                  + ": "
                  + result.decision().reason()
                  + ".");
      return 0;
    }
  }

  private int trainTopic(String topic, Settings settings) throws IOException {
    try (Logs logs = source.connect()) {
      TopicTrainer trainer = new TopicTrainer(logs, topic, settings, InstantSource.system());
      if (trainer.totals().rawBytes() == 0) {
        throw new WalpressException("nothing of " + topic + " has been compressed yet");
      }
      Training last = trainer.lastTraining();
      Training training = trainer.train(last == null ? 0 : last.sinceBytes());
      print(training.decision());
      if (training.dictionary() == null) {
        throw new WalpressException("no dictionary adopted: " + training.decision().reason());
      }
      streams
          .err()
          .println("Adopted " + training.dictionary() + ": " + training.decision().reason() + ".");
      return 0;
    }
  }

  private Sample sample(List<Input> inputs, Settings settings) throws IOException {
    Sample sample = new Sample(Sample.DEFAULT_BYTES);
    for (Input input : inputs) {
      try (InputStream in = input.open(streams)) {
        sample.addFile(in, settings);
      }
    }
    return sample;
  }

  private void print(Decision decision) throws IOException {
    Decision.Figures figures = decision.figures();
    if (json) {
      Json.print(streams, decision);
    } else if (figures.candidateBytes() > 0) {
      streams.println(
          "Trained %s for %s on %s, and tested it on %s in spans of %s:"
              .formatted(
                  ByteSize.format(figures.candidateBytes()),
                  decision.codec(),
                  ByteSize.format(figures.trainingBytes()),
                  ByteSize.format(figures.testBytes()),
                  ByteSize.format(figures.spanBytes())));
      printSize("no dictionary", figures.withNone(), figures);
      if (figures.withCurrent() != figures.withNone()) {
        printSize("the current one", figures.withCurrent(), figures);
      }
      printSize("the new one", figures.withCandidate(), figures);
    }
  }

  private void printSize(String name, long storedBytes, Decision.Figures figures)
      throws IOException {
    double ratio = (double) figures.testBytes() / storedBytes;
    streams.println(
        String.format(
            Locale.ROOT, "  %-16s %10s  ratio %.2f", name, ByteSize.format(storedBytes), ratio));
  }
}
