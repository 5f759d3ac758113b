package io.walpress.cli;

import io.walpress.codec.WalpressException;
import io.walpress.file.FileDecompressor;
import io.walpress.file.FileSeeker;
import io.walpress.frame.Dictionary;
import io.walpress.options.ByteSize;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "decompress", description = "Decompresses each FILE.wp to FILE, and keeps FILE.wp.")
final class DecompressCommand implements Callable<Integer> {
  @Mixin private Conversion conversion;
  @Mixin private DictionaryOption dictionary;

  @Option(
      names = {"-t", "--test"},
      description = "Decode and check, but write nothing.")
  private boolean test;

  // Not --offset, which WALPRESS_OFFSET would set for replay's sake.
  @Option(
      names = "--skip",
      paramLabel = "SIZE",
      description = "Seek to this position of the original. The output goes to stdout or --output.")
  private @Nullable ByteSize skip;

  @Option(
      names = "--length",
      paramLabel = "SIZE",
      description = "Stop after this much of the original.")
  private @Nullable ByteSize length;

  @Override
  public Integer call() throws IOException {
    Dictionary.Source dictionaries = dictionary.forDecompressing();
    try (FileDecompressor decompressor = new FileDecompressor(dictionaries, conversion.threads())) {
      Conversion.Step step = (input, in, out) -> decompressor.decompress(in, out);
      if (skip != null || length != null) {
        conversion.preferStdout();
        step =
            (input, in, out) -> {
              copyPart(input, dictionaries, out);
              return null;
            };
      }
      return test
          ? conversion.discard("Testing", step)
          : conversion.run("Decompressing", DecompressCommand::originalName, step);
    }
  }

  private void copyPart(Input input, Dictionary.Source dictionaries, OutputStream out)
      throws IOException {
    if (!input.isRegularFile()) {
      throw new WalpressException("--skip and --length need a file to seek in");
    }
    try (SeekableByteChannel file = Files.newByteChannel(input.path())) {
      FileSeeker.copy(
          file,
          skip == null ? 0 : skip.bytes(),
          length == null ? Long.MAX_VALUE : length.bytes(),
          dictionaries,
          out);
    }
  }

  private static String originalName(String name) {
    int end = name.length() - Conversion.SUFFIX.length();
    if (end <= 0 || !name.substring(end).equalsIgnoreCase(Conversion.SUFFIX)) {
      throw new WalpressException(
          name
              + " does not end in "
              + Conversion.SUFFIX
              + "; name its output with --output, or use --stdout");
    }
    return name.substring(0, end);
  }
}
