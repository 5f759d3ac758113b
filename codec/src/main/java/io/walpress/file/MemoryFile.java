package io.walpress.file;

import io.walpress.codec.Bytes;
import io.walpress.frame.Dictionary;
import io.walpress.frame.Settings;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/**
 * A compressed file in memory, written and read on one thread with everything reused, to measure
 * sizes and speeds. For one thread at a time.
 */
public final class MemoryFile implements AutoCloseable {
  private final FileCompressor compressor;
  private final FileDecompressor decompressor;
  private final Bytes stored = new Bytes();

  private final OutputStream sink =
      new OutputStream() {
        @Override
        public void write(int oneByte) {
          stored.put(oneByte);
        }

        @Override
        public void write(byte[] bytes, int from, int length) {
          stored.put(bytes, from, length);
        }
      };

  public MemoryFile(Settings settings, @Nullable Dictionary dictionary) {
    compressor = new FileCompressor(settings, dictionary, 1);
    decompressor = new FileDecompressor(dictionary == null ? Dictionary.NONE : id -> dictionary, 1);
  }

  /** Replaces the file's content, and returns its stored size. */
  public long write(byte[] original) throws IOException {
    stored.clear();
    return compressor.compress(new ByteArrayInputStream(original), sink).storedBytes();
  }

  /** Decodes the file and checks its checksums. */
  public void read(OutputStream original) throws IOException {
    decompressor.decompress(open(), original);
  }

  public FileFrames frames() throws IOException {
    return FileFrames.open(open());
  }

  private InputStream open() {
    return new ByteArrayInputStream(stored.array(), 0, stored.size());
  }

  @Override
  public void close() {
    compressor.close();
    decompressor.close();
  }
}
