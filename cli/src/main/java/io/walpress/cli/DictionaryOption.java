package io.walpress.cli;

import io.walpress.codec.Codec;
import io.walpress.codec.DamagedException;
import io.walpress.codec.WalpressException;
import io.walpress.frame.Dictionary;
import io.walpress.frame.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The mixin of the commands that take a dictionary from a file. */
final class DictionaryOption {
  private final Streams streams;

  @Option(
      names = {"-D", "--dictionary"},
      paramLabel = "FILE",
      description =
          "A dictionary from 'dictionary train'. What is compressed with it needs it to be read.")
  private @Nullable Path file;

  DictionaryOption(Streams streams) {
    this.streams = streams;
  }

  /** The dictionary to compress with, if one was named. */
  @Nullable Dictionary forCompressing(Settings settings) throws IOException {
    Dictionary dictionary = load();
    Codec codec = settings.codec();
    if (dictionary != null && codec != null && !codec.equals(dictionary.codec())) {
      throw new WalpressException(
          "%s is a dictionary for %s, not %s; train one with --codec %s"
              .formatted(file, dictionary.codec().name(), codec.name(), codec.name()));
    }
    return dictionary;
  }

  Dictionary.Source forDecompressing() throws IOException {
    Dictionary dictionary = load();
    return id -> {
      if (dictionary != null && dictionary.id() == id) {
        return dictionary;
      }
      String hint =
          dictionary == null
              ? "; name its file with --dictionary"
              : ", but " + file + " is " + dictionary;
      throw new DamagedException("it needs dictionary " + Dictionary.name(id) + hint);
    };
  }

  private @Nullable Dictionary load() throws IOException {
    if (file == null) {
      return null;
    }
    Input input = Input.of(file, streams);
    try (InputStream in = input.open(streams)) {
      byte[] stored = new byte[Dictionary.MAX_STORED_BYTES + 1];
      return Dictionary.read(Arrays.copyOf(stored, in.readNBytes(stored, 0, stored.length)));
    } catch (WalpressException e) {
      throw input.blame(e);
    }
  }
}
