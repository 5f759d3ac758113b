package io.walpress.file;

import io.walpress.frame.Dictionary;
import io.walpress.frame.Frame;
import io.walpress.frame.Settings;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/** Files in memory. */
public final class TestFiles {
  private TestFiles() {}

  public static byte[] compress(byte[] original, Settings settings, Dictionary dictionary) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (FileCompressor compressor = new FileCompressor(settings, dictionary, 3)) {
      compressor.compress(new ByteArrayInputStream(original), out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return out.toByteArray();
  }

  public static byte[] decompress(byte[] file, Dictionary dictionary) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (FileDecompressor decompressor =
        new FileDecompressor(dictionary == null ? Dictionary.NONE : id -> dictionary, 3)) {
      decompressor.decompress(new ByteArrayInputStream(file), out);
    }
    return out.toByteArray();
  }

  public static List<Frame> frames(byte[] file) throws IOException {
    List<Frame> all = new ArrayList<>();
    FileFrames frames = FileFrames.open(new ByteArrayInputStream(file));
    for (Frame frame = frames.next(); frame != null; frame = frames.next()) {
      all.add(frame);
    }
    return all;
  }
}
