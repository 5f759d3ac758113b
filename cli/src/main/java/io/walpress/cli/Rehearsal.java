package io.walpress.cli;

import io.walpress.codec.Codec;
import io.walpress.codec.Codecs;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/**
 * Runs the short commands once, so that {@code bin/walpress} can have the JVM archive the classes
 * that they load. Starting from that archive saves reading and verifying them each time.
 */
final class Rehearsal {
  private Rehearsal() {}

  public static void main(String[] args) throws IOException {
    Path original = Files.createTempFile("walpress-", ".log");
    String packed = original + Conversion.SUFFIX;
    try {
      Files.writeString(
          original, "{\"id\":1,\"at\":\"2000-01-01T00:00:00Z\",\"note\":\"a b\"}\n".repeat(1000));
      for (Codec codec : Codecs.ALL) {
        run("compress", "--force", "--codec", codec.name(), original.toString());
        run("decompress", "--force", packed);
      }
      run("compress", "--force", "--boundary", "4KiB", original.toString());
      run("inspect", packed);
      run("inspect", "--json", packed);
      run("--help");
    } finally {
      Files.deleteIfExists(original);
      Files.deleteIfExists(Path.of(packed));
    }
  }

  private static void run(String... args) {
    PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
    Walpress.run(
        new Streams(
            InputStream.nullInputStream(), OutputStream.nullOutputStream(), nowhere, Map.of(), ""),
        args);
  }
}
