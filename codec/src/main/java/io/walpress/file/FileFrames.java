package io.walpress.file;

import io.walpress.codec.DamagedException;
import io.walpress.frame.Frame;
import io.walpress.frame.FrameHeader;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Reads a file's frames in order without decoding them, and checks everything around them. For one
 * thread at a time.
 */
public final class FileFrames {
  /** Four bytes of varint are enough for {@link Frame#MAX_BYTES}. */
  private static final int MAX_LENGTH_BITS = 28;

  private final InputStream in;

  /** Null if reading began in the middle, where the table cannot be rebuilt. */
  private final @Nullable SeekTable table;

  private long position;
  private long offset;
  private long spanPosition;
  private boolean ended;

  private FileFrames(InputStream in, SeekTable.Entry start, @Nullable SeekTable table) {
    this.in = new BufferedInputStream(in, FileFormat.IO_BYTES);
    this.table = table;
    this.position = start.position();
    this.offset = start.offset();
    this.spanPosition = position;
  }

  /** Begins at the start of a file. */
  public static FileFrames open(InputStream in) throws IOException {
    FileFormat.checkStart(in.readNBytes(FileFormat.START_BYTES));
    return new FileFrames(in, SeekTable.Entry.FIRST, new SeekTable());
  }

  /** Begins at a span, which is where the stream stands. */
  static FileFrames at(InputStream in, SeekTable.Entry span) {
    return new FileFrames(in, span, null);
  }

  /** The next frame, or null once the file has ended as it should. */
  public @Nullable Frame next() throws IOException {
    if (ended) {
      return null;
    }
    long start = position;
    int length = readLength();
    if (length == 0) {
      ended = true;
      checkEnd(start);
      return null;
    }
    Frame frame = Frame.parse(read(length, "the frame", start), start);
    FrameHeader header = frame.header();
    if (header.inTopic() || header.bytes() == 0 || header.firstOffset() != offset) {
      throw new DamagedException(frame + " does not follow the frame before it");
    }
    if (header.head() != null) {
      spanPosition = start;
      if (table != null) {
        table.addSpan(offset, start);
      }
    }
    offset = header.endOffset();
    if (Math.max(position - spanPosition, offset - header.spanFirstOffset())
            > FileFormat.MAX_SPAN_BYTES
        || header.number() >= FileFormat.MAX_SPAN_FRAMES) {
      throw new DamagedException(frame + " makes its span longer than the format allows");
    }
    return frame;
  }

  /** How far the file has been read: after the last frame, its size. */
  public long position() {
    return position;
  }

  private int readLength() throws IOException {
    long start = position;
    int length = 0;
    for (int shift = 0; shift < MAX_LENGTH_BITS; shift += 7) {
      int next = in.read();
      if (next < 0) {
        throw FileFormat.cutShort(position);
      }
      position++;
      length |= (next & 0x7F) << shift;
      if (next < 0x80 && length <= Frame.MAX_BYTES && (next > 0 || shift == 0)) {
        return length;
      } else if (next < 0x80) {
        break;
      }
    }
    throw new DamagedException("the frame at position " + start + " has a damaged length");
  }

  private byte[] read(int length, String what, long start) throws IOException {
    byte[] bytes = new byte[length];
    int count = FileFormat.read(in, bytes, length);
    position += count;
    if (count < length) {
      throw new DamagedException(
          "it is cut short at position %d, or %s at position %d is damaged"
              .formatted(position, what, start));
    }
    return bytes;
  }

  private void checkEnd(long start) throws IOException {
    if (table == null) {
      return;
    }
    byte[] expected = table.finish(offset, start);
    if (!Arrays.equals(read(expected.length, "the seek table", start + 1), expected)) {
      throw SeekTable.damaged(start + 1);
    }
    if (in.read() >= 0) {
      throw new DamagedException("other bytes follow its end at position " + position);
    }
  }
}
