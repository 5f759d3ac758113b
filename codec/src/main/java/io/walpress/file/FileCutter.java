package io.walpress.file;

import io.walpress.codec.Batch;
import io.walpress.codec.Bytes;
import io.walpress.codec.Column;
import io.walpress.codec.wal.WalPage;
import io.walpress.frame.Settings;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;

/**
 * Cuts a file's bytes into the values of its frames. WAL is cut at multiples of the frame size.
 * Other input goes on to the end of the line, if that is near. The cuts depend on the content
 * alone, not on how it arrives. For one thread at a time.
 */
public final class FileCutter {
  /** How far a frame goes past its size to finish a line. */
  static final int REACH_BYTES = 64 << 10;

  private static final int LOOK_BYTES = 512;

  private final PushbackInputStream in;
  private final Settings settings;
  private final byte[] ahead = new byte[REACH_BYTES];
  private long position;
  private long spanStart;
  private boolean wal;

  /** Frames that end below this position are cut where their size says. */
  private long exactUntil;

  public FileCutter(InputStream in, Settings settings) {
    this.in =
        new PushbackInputStream(new BufferedInputStream(in, FileFormat.IO_BYTES), REACH_BYTES);
    this.settings = settings;
  }

  /** Replaces the content of {@code batch} with the next value. False at the end of the input. */
  public boolean next(Batch batch) throws IOException {
    batch.clear();
    Bytes value = batch.values().data();
    int size = settings.frameBytes();
    value.resize(FileFormat.read(in, value.reserve(size + LOOK_BYTES), size));
    if (value.size() == 0) {
      return false;
    }
    if (position == 0) {
      wal = value.size() >= WalPage.SHORT_HEADER_BYTES && WalPage.isHeader(value.array(), 0);
    }
    if (!wal
        && value.size() == size
        && position + size >= exactUntil
        && value.array()[size - 1] != '\n') {
      finishLine(value);
    }
    batch.keys().addLength(Column.NULL);
    batch.headers().addLength(Column.NULL);
    batch.values().addLength(value.size());
    position += value.size();
    if (position - spanStart >= settings.boundaryBytes()) {
      spanStart = position;
    }
    return true;
  }

  /** Whether a boundary follows the last value. */
  public boolean atBoundary() {
    return position == spanStart;
  }

  /** Whether the input began with a page of WAL. */
  boolean isWal() {
    return wal;
  }

  /** The bytes in all values so far. */
  long position() {
    return position;
  }

  private void finishLine(Bytes value) throws IOException {
    int seen = 0;
    while (seen < REACH_BYTES) {
      int from = seen;
      seen += in.readNBytes(ahead, from, LOOK_BYTES);
      for (int i = from; i < seen; i++) {
        if (ahead[i] == '\n') {
          value.put(ahead, 0, i + 1);
          in.unread(ahead, i + 1, seen - i - 1);
          return;
        }
      }
      if (seen < from + LOOK_BYTES) {
        break;
      }
    }
    in.unread(ahead, 0, seen);
    // Small frames would search the same bytes again and again.
    exactUntil = position + value.size() + seen;
  }
}
