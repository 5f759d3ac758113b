package io.walpress.cli;

import io.walpress.file.FileCompressor;
import io.walpress.frame.Settings;
import io.walpress.options.CodecOptions;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "compress", description = "Compresses each FILE to FILE.wp, and keeps FILE.")
final class CompressCommand implements Callable<Integer> {
  @Mixin private Conversion conversion;
  @Mixin private CodecOptions codec;
  @Mixin private DictionaryOption dictionary;

  @Override
  public Integer call() throws IOException {
    Settings settings = codec.settings();
    conversion.checkStdoutForCompressed();
    try (FileCompressor compressor =
        new FileCompressor(settings, dictionary.forCompressing(settings), conversion.threads())) {
      return conversion.run(
          "Compressing",
          name -> name + Conversion.SUFFIX,
          (input, in, out) -> compressor.compress(in, out));
    }
  }
}
