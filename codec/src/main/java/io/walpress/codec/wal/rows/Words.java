package io.walpress.codec.wal.rows;

import io.walpress.codec.LittleEndian;

/** Arithmetic on 64-bit words and their parts. */
final class Words {
  private Words() {}

  /** The number of words that hold so many bytes. */
  static int covering(int bytes) {
    return (bytes + 7) >> 3;
  }

  /** A mask of 0 to 63 bits. */
  static long lowBits(int count) {
    return (1L << count) - 1;
  }

  /** A mask of the first {@code count} bytes: none below 1, all above 7. */
  static long lowBytes(int count) {
    return count >= Long.BYTES ? -1 : lowBits(Math.max(count, 0) * Byte.SIZE);
  }

  /** The number of bits up to the highest one that is set. */
  static int width(long value) {
    return Long.SIZE - Long.numberOfLeadingZeros(value);
  }

  /** Lays out as much of a row as it has as a slot does, around {@code headWord}. */
  static void load(
      byte[] data, int at, int length, long[] words, int headWord, int headBytes, int footBytes) {
    int head = Math.min(headBytes, length);
    for (int i = 0; i < head; i += Long.BYTES) {
      words[headWord + (i >> 3)] = LittleEndian.getLong(data, at + i) & lowBytes(length - i);
    }
    for (int i = Long.BYTES; i <= Math.min(footBytes, length); i += Long.BYTES) {
      words[headWord - (i >> 3)] = LittleEndian.getLong(data, at + length - i);
    }
  }

  static long zigzag(long value) {
    return value << 1 ^ value >> 63;
  }

  /** The lowest {@code bits} of a value, read as a signed number. */
  static long signed(long value, int bits) {
    return value << -bits >> -bits;
  }
}
