package io.walpress.options;

import io.walpress.codec.Codec;
import io.walpress.codec.Codecs;
import io.walpress.frame.Settings;
import java.util.Iterator;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** The mixin of every command that compresses. */
public final class CodecOptions {
  @Option(
      names = "--codec",
      paramLabel = "NAME",
      completionCandidates = Names.class,
      description = "One of ${COMPLETION-CANDIDATES}. Default: auto, which picks one per span.")
  private String codec = Settings.DEFAULT.codecName();

  @Option(
      names = "--boundary",
      paramLabel = "SIZE",
      description =
          "The input after which the compressor starts over. Less gives quicker seeks, more gives"
              + " smaller output. Default: ${DEFAULT-VALUE}.")
  private ByteSize boundary = new ByteSize(Settings.DEFAULT.boundaryBytes());

  @Option(
      names = "--frame",
      paramLabel = "SIZE",
      description = "The input that goes into one frame. Default: ${DEFAULT-VALUE}.")
  private ByteSize frame = new ByteSize(Settings.DEFAULT.frameBytes());

  public Settings settings() {
    return new Settings(codec.strip(), boundary.toInt(), frame.toInt());
  }

  static final class Names implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Stream.concat(Stream.of(Settings.AUTO), Codecs.ALL.stream().map(Codec::name))
          .iterator();
    }
  }
}
