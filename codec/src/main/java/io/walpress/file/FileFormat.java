package io.walpress.file;

import io.walpress.codec.DamagedException;
import io.walpress.codec.TooNewException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;

/**
 * What the writer and the readers of a file agree on.
 *
 * <pre>
 * "WPF", the format version, and the version with its bits inverted
 * for each frame: its length as a varint, and the frame
 * a zero byte
 * the {@link SeekTable}
 * </pre>
 */
final class FileFormat {
  static final int START_BYTES = 5;

  /** No span is longer, stored or original. The largest settings stay well below. */
  static final int MAX_SPAN_BYTES = 128 << 20;

  /** No span has more frames. */
  static final int MAX_SPAN_FRAMES = 1 << 18;

  /** Short spans go to a thread together until they hold this much, to repay the handover. */
  static final int JOB_BYTES = 1 << 20;

  /**
   * The JVM copies each read and write through native memory, which at this size stays in cache.
   */
  static final int IO_BYTES = 64 << 10;

  private static final int MAGIC_BYTES = 3;
  private static final int VERSION = 1;

  private FileFormat() {}

  static byte[] start() {
    return new byte[] {'W', 'P', 'F', VERSION, ~VERSION};
  }

  /** Checks a file's first {@link #START_BYTES}, or all that it has. */
  static void checkStart(byte[] found) {
    int mismatch = Arrays.mismatch(found, start());
    if (mismatch == found.length) {
      throw cutShort(found.length);
    } else if (mismatch >= 0 && mismatch < MAGIC_BYTES) {
      throw new DamagedException(
          "it is not a walpress file, or is damaged at position " + mismatch);
    } else if (mismatch >= 0
        && found.length == START_BYTES
        && found[MAGIC_BYTES] == ~found[MAGIC_BYTES + 1]) {
      throw new TooNewException("file format " + (found[MAGIC_BYTES] & 0xFF));
    } else if (mismatch >= 0) {
      throw new DamagedException("its version at position " + MAGIC_BYTES + " is damaged");
    }
  }

  static DamagedException cutShort(long position) {
    return new DamagedException("it is cut short at position " + position);
  }

  /** Fills the start of the array, and returns less than {@code length} only at the input's end. */
  static int read(InputStream in, byte[] into, int length) throws IOException {
    int filled = 0;
    while (filled < length) {
      int count = in.read(into, filled, Math.min(length - filled, 2 * IO_BYTES));
      if (count < 0) {
        break;
      }
      filled += count;
    }
    return filled;
  }

  static void write(OutputStream out, byte[] bytes, int length) throws IOException {
    for (int from = 0; from < length; from += 2 * IO_BYTES) {
      out.write(bytes, from, Math.min(length - from, 2 * IO_BYTES));
    }
  }
}
