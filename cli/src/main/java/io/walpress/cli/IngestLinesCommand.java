package io.walpress.cli;

import io.walpress.codec.WalpressException;
import io.walpress.ingest.lines.Lines;
import io.walpress.seek.StoredLog;
import io.walpress.topics.Appender;
import io.walpress.topics.KafkaLogs;
import io.walpress.topics.TopicSetup;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.kafka.clients.producer.ProducerRecord;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "lines",
    description =
        "Stores one record a line, in order. LF, CRLF and CR end a line, and are dropped.")
final class IngestLinesCommand implements Callable<Integer> {
  private final Streams streams;

  @Mixin private TopicOptions topic;

  @Option(names = "--partition", paramLabel = "P", description = "Where they go. Default: 0.")
  private int partition;

  @Parameters(paramLabel = "FILE", description = "Files or folders. With none, or with -, stdin.")
  private List<Path> files = new ArrayList<>();

  IngestLinesCommand(Streams streams) {
    this.streams = streams;
  }

  @Override
  public Integer call() throws IOException {
    List<Input> inputs = Input.all(files, streams);
    String name = topic.name();
    try (KafkaLogs logs = topic.connect()) {
      if (logs.describe(name) == null) {
        new TopicSetup(logs).createIfMissing(name, 1);
      }
      new StoredLog(logs, name).partition(partition);
    }
    try (Appender appender = new Appender(topic.cluster())) {
      for (Input input : inputs) {
        try (InputStream in = input.open(streams)) {
          Lines.read(in, line -> appender.send(new ProducerRecord<>(name, partition, null, line)));
        } catch (WalpressException e) {
          throw input.blame(e);
        }
      }
      streams.err().println("Stored " + appender.finish() + " lines in " + name + ".");
    }
    return 0;
  }
}
