package io.walpress.codec.wal;

import io.walpress.codec.ByteReader;
import io.walpress.codec.Bytes;
import io.walpress.codec.LittleEndian;
import java.util.Arrays;

/**
 * Takes the page headers out of a frame's bytes and puts them back. For one thread at a time.
 *
 * <p>A header is <em>regular</em> if it comes a page after the last and follows from that one and
 * the WAL record that it interrupts. The outline alternates between a count of regular headers and
 * an irregular one: its distance from the last, and its bytes XOR the prediction.
 */
final class PageHeaders {
  private static final int SHORT = WalPage.SHORT_HEADER_BYTES;
  private static final long BYTE_ONES = 0x0101010101010101L;
  private static final long MAGIC_BYTES = 0xD1D1D1D1D1D1D1D1L;

  private final History history;

  /** The last header, which {@link #predict} turns into the next. */
  private final byte[] header = new byte[WalPage.LONG_HEADER_BYTES];

  /** From the frame's first byte, where the next header is due. Negative if that is unknown. */
  private int due;

  // For the encoder: where in the frame it found headers.
  private int[] found = new int[16];
  private int foundCount;

  PageHeaders(History history) {
    this.history = history;
  }

  void reset() {
    Arrays.fill(header, (byte) 0);
    due = -1;
  }

  /** Copies a frame's bytes without their page headers, and returns how many that leaves. */
  int strip(Bytes frame, byte[] into, int intoAt) {
    byte[] data = frame.array();
    int size = frame.size();
    int copied = 0;
    int kept = 0;
    foundCount = 0;
    for (int next = due; next < size; next += WalPage.BYTES) {
      if (next < 0 || !isWholeHeader(data, next, size)) {
        next = search(data, copied, size);
        if (next == size) {
          break;
        }
      }
      if (foundCount == found.length) {
        found = Arrays.copyOf(found, foundCount * 2);
      }
      found[foundCount++] = next;
      System.arraycopy(data, copied, into, intoAt + kept, next - copied);
      kept += next - copied;
      copied = next + WalPage.headerBytes(data, next);
    }
    System.arraycopy(data, copied, into, intoAt + kept, size - copied);
    return kept + size - copied;
  }

  private static boolean isWholeHeader(byte[] data, int at, int size) {
    return at <= size - SHORT
        && WalPage.isHeader(data, at)
        && at <= size - WalPage.headerBytes(data, at);
  }

  /** The first page header from {@code at} on, or else {@code size}. */
  static int search(byte[] data, int at, int size) {
    while (at <= size - SHORT) {
      // Eight places at a time: a byte of this is 0 where the magic number's second byte is right.
      long others = LittleEndian.getLong(data, at + 1) ^ MAGIC_BYTES;
      long zeros = (others - BYTE_ONES) & ~others & BYTE_ONES << 7;
      if (zeros == 0) {
        at += Long.BYTES;
        continue;
      }
      at += Long.numberOfTrailingZeros(zeros) / Byte.SIZE;
      if (isWholeHeader(data, at, size)) {
        return at;
      }
      at++;
    }
    return size;
  }

  /** Describes what {@link #strip} took out, once the WAL records from {@code start} are known. */
  void describe(Bytes frame, int start, Bytes outline) {
    byte[] data = frame.array();
    int regular = 0;
    int removed = 0;
    int lastEnd = 0;
    for (int i = 0; i < foundCount; i++) {
      int at = found[i];
      int length = WalPage.headerBytes(data, at);
      predict(start + at - removed);
      if (at == due && Arrays.equals(data, at, at + length, header, 0, SHORT)) {
        regular++;
      } else {
        outline.putVarint(regular);
        outline.putVarint(at - lastEnd);
        for (int k = 0; k < length; k++) {
          outline.put(data[at + k] ^ header[k]);
        }
        System.arraycopy(data, at, header, 0, length);
        regular = 0;
      }
      removed += length;
      lastEnd = at + length;
      due = at + WalPage.BYTES;
    }
    if (regular > 0) {
      outline.putVarint(regular);
    }
    endFrame(frame.size());
  }

  /** Appends the {@code length} bytes at {@code start} with page headers, {@code size} in all. */
  void restore(ByteReader outline, byte[] data, int start, int length, Bytes frame, int size) {
    int at = start;
    for (int regular = -1; frame.size() + (start + length - at) < size; regular--) {
      if (regular < 0) {
        regular = outline.getCount(size);
      }
      int distance = regular > 0 ? due - frame.size() : outline.getCount(start + length - at);
      frame.put(data, at, distance);
      at += distance;
      predict(at);
      if (regular == 0) {
        correct(outline, 0, SHORT);
        correct(outline, SHORT, WalPage.headerBytes(header, 0));
      }
      due = frame.size() + WalPage.BYTES;
      frame.put(header, 0, WalPage.headerBytes(header, 0));
    }
    frame.put(data, at, start + length - at);
    endFrame(size);
  }

  private void correct(ByteReader outline, int from, int to) {
    for (int k = from; k < to; k++) {
      header[k] ^= (byte) outline.get();
    }
  }

  /** Makes {@link #header} the next page's, which comes before that position in the history. */
  private void predict(int at) {
    int remaining = history.remainingAt(at);
    if (remaining == 0) {
      // A WAL record that is too long to be modelled goes on.
      int payload = WalPage.BYTES - WalPage.headerBytes(header, 0);
      int last = WalPage.remaining(header, 0);
      remaining = last > payload ? last - payload : 0;
    }
    int flags = WalPage.flags(header, 0) & ~(WalPage.CONTINUES | WalPage.LONG_HEADER);
    LittleEndian.putShort(header, WalPage.FLAGS, remaining > 0 ? flags | WalPage.CONTINUES : flags);
    LittleEndian.putLong(header, WalPage.ADDRESS, WalPage.address(header, 0) + WalPage.BYTES);
    LittleEndian.putInt(header, WalPage.REMAINING, remaining);
  }

  private void endFrame(int size) {
    due = Math.max(due - size, -1);
  }
}
