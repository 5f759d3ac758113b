package io.walpress.codec.wal.rows;

import io.walpress.codec.Bytes;
import io.walpress.codec.LittleEndian;
import java.util.Arrays;

/** Packs numbers into bytes, lowest bit first. For one thread at a time. */
final class BitWriter {
  /** The most bits that one {@link #put} takes, and that one {@link BitReader#peek} gives. */
  static final int MAX_BITS = 56;

  private byte[] array = new byte[256];
  private int wholeBytes;
  private long pending;
  private int pendingBits;

  /** Appends a value that has no bits set above its {@code count} lowest. */
  void put(long value, int count) {
    if (wholeBytes > array.length - Long.BYTES) {
      array = Arrays.copyOf(array, array.length * 2);
    }
    long bits = pending | value << pendingBits;
    int total = pendingBits + count;
    LittleEndian.putLong(array, wholeBytes, bits);
    wholeBytes += total >>> 3;
    pending = bits >>> (total & ~7);
    pendingBits = total & 7;
  }

  /** Appends any number, small ones in few bits: its width in unary, then all but its top bit. */
  void putSmall(int value) {
    int width = Words.width(value + 1L) - 1;
    put(1L << width, width + 1);
    put((value + 1L) & Words.lowBits(width), width);
  }

  /** Appends a number of either sign: the width of its zigzag form in seven bits, then that. */
  void putSigned(long value) {
    long zigzag = Words.zigzag(value);
    int width = Words.width(zigzag);
    put(width == 0 ? 0 : (width - 1) << 1 | 1, width == 0 ? 1 : 7);
    for (int done = 0; done < width - 1; done += Integer.SIZE) {
      int count = Math.min(Integer.SIZE, width - 1 - done);
      put(zigzag >>> done & Words.lowBits(count), count);
    }
  }

  long bitCount() {
    return (long) wholeBytes * Byte.SIZE + pendingBits;
  }

  /** Moves what was written to {@code out}, filled up to a whole byte. */
  void drainTo(Bytes out) {
    out.put(array, 0, wholeBytes + (pendingBits + 7) / Byte.SIZE);
    clear();
  }

  void clear() {
    wholeBytes = 0;
    pending = 0;
    pendingBits = 0;
  }

  long memoryBytes() {
    return array.length;
  }
}
