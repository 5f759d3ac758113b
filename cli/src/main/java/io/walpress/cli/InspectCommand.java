package io.walpress.cli;

import io.walpress.codec.WalpressException;
import io.walpress.file.FileFrames;
import io.walpress.frame.Frame;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "inspect", description = "Lists spans and frames, without decoding them.")
final class InspectCommand implements Callable<Integer> {
  private final Streams streams;

  @Parameters(paramLabel = "FILE", description = "Compressed files. With none, or with -, stdin.")
  private List<Path> files = new ArrayList<>();

  @Option(names = "--frames", description = "List each span's frames too.")
  private boolean withFrames;

  @Option(names = "--json", description = "Print one JSON object a line.")
  private boolean json;

  InspectCommand(Streams streams) {
    this.streams = streams;
  }

  @Override
  public Integer call() throws IOException {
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
