package io.walpress.cli;

import io.walpress.codec.DamagedException;
import io.walpress.codec.WalpressException;
import io.walpress.file.FileFrames;
import io.walpress.frame.Frame;
import io.walpress.seek.FrameLog;
import io.walpress.seek.StoredLog;
import io.walpress.topics.Logs;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.kafka.common.TopicPartition;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "inspect", description = "Lists spans and frames, without decoding them.")
final class InspectCommand implements Callable<Integer> {
  private final Streams streams;

  @Parameters(paramLabel = "FILE", description = "Compressed files. With none, or with -, stdin.")
  private List<Path> files = new ArrayList<>();

  @Mixin private TopicOrFiles source;

  @Option(names = "--frames", description = "List each span's frames too.")
  private boolean withFrames;

  @Option(names = "--json", description = "Print one JSON object a line.")
  private boolean json;

  InspectCommand(Streams streams) {
    this.streams = streams;
  }

  @Override
  public Integer call() throws IOException {
    String topic = source.topic(files);
    if (topic != null) {
      return listTopic(topic);
    }
    for (Path file : Input.orStdin(files)) {
      Input input = Input.of(file, streams);
      try (InputStream in = input.open(streams)) {
        list(input, FileFrames.open(in));
      } catch (WalpressException e) {
        throw input.blame(e);
      }
    }
    return 0;
  }

  private int listTopic(String topic) throws IOException {
    List<DamagedException> damage = new ArrayList<>();
    try (Logs logs = source.connect()) {
      StoredLog log = new StoredLog(logs, topic);
      for (int number = 0; number < log.partitions(); number++) {
        TopicPartition partition = log.partition(number);
        Listing listing = new Listing(streams, partition.toString(), json, withFrames);
        FrameLog frames = new FrameLog(logs, partition, 0, damage::add);
        for (long position = frames.start(); position < frames.end(); ) {
          FrameLog.Page page = frames.page(position);
          for (Frame frame : page.frames()) {
            listing.add(frame);
          }
          position = page.nextPosition();
        }
        listing.finish(listing.frameBytes());
      }
    }
    damage.forEach(found -> Failures.print(streams, topic + ": " + found.getMessage()));
    return damage.isEmpty() ? 0 : 1;
  }

  private void list(Input input, FileFrames frames) throws IOException {
    Listing listing = new Listing(streams, input.toString(), json, withFrames);
    try {
      for (Frame frame = frames.next(); frame != null; frame = frames.next()) {
        listing.add(frame);
      }
    } catch (WalpressException e) {
      listing.flush();
      throw e;
    }
    listing.finish(frames.position());
  }
}
