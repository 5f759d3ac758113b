package io.walpress.codec.wal.rows;

import io.walpress.codec.Bytes;
import io.walpress.codec.LittleEndian;
import java.util.Arrays;

/** Packs numbers into bytes, highest bit first. For one thread at a time. */
final class BitWriter {
  /** The most bits that one {@link #put} takes, and that one {@link BitReader#peek} gives. */
  static final int MAX_BITS = 56;

  static final int WIDTH_BITS = 6;

  private byte[] array = new byte[256];
  private int wholeBytes;
  private long pending;
  private int pendingBits;

  /** Appends a value that has no bits set above its {@code count} lowest. */
  void put(long value, int count) {
    hold(value, count);
    flush();
  }

  /** As {@link #put}, but quicker. A {@link #flush} must follow the last of several calls. */
  void hold(long value, int count) {
    if (pendingBits + count >= Long.SIZE) {
      flush();
    }
    pending = pending << count | value;
    pendingBits += count;
  }

  void flush() {
    if (wholeBytes > array.length - Long.BYTES) {
      array = Arrays.copyOf(array, array.length * 2);
    }
    LittleEndian.putLong(array, wholeBytes, Long.reverseBytes(pending << -pendingBits));
    wholeBytes += pendingBits >>> 3;
    pendingBits &= 7;
  }

  /** Appends a number below 2^27, small ones in few bits: Elias's gamma code of it plus 1. */
  void putSmall(int value) {
    put(value + 1L, 2 * Words.width(value + 1L) - 1);
  }

  /** Appends a number of either sign: the width of its zigzag form, then all but its top bit. */
  void putSigned(long value) {
    long zigzag = Words.zigzag(value);
    put(zigzag == 0 ? 0 : 1, 1);
    if (zigzag != 0) {
      int lowerBits = Words.width(zigzag) - 1;
      int half = lowerBits / 2;
      put(lowerBits, WIDTH_BITS);
      put((zigzag & Words.lowBits(lowerBits)) >>> half, lowerBits - half);
      put(zigzag & Words.lowBits(half), half);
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
