package io.walpress.codec.text;

import io.walpress.codec.LittleEndian;

/** Quick hashes, whose high bits are the good ones. */
final class Hashes {
  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

  private Hashes() {}

  static long of(long value) {
    return value * GOLDEN_RATIO;
  }

  static long of(long hash, long value) {
    return of(Long.rotateLeft(hash, 29) ^ value);
  }

  static long of(byte[] data, int from, int to) {
    long hash = of(to - from);
    if (to - from < Long.BYTES) {
      return of(hash, Ascii.eightBytes(data, from) & ((1L << (Byte.SIZE * (to - from))) - 1));
    }
    int at = from;
    for (; at < to - 2 * Long.BYTES; at += 2 * Long.BYTES) {
      hash = withSixteen(hash, data, at, at + Long.BYTES);
    }
    return withSixteen(hash, data, Math.min(at, to - Long.BYTES), to - Long.BYTES);
  }

  private static long withSixteen(long hash, byte[] data, int first, int second) {
    return of(hash, of(of(LittleEndian.getLong(data, first)), LittleEndian.getLong(data, second)));
  }

  /** The place of a hash in a table of the given size. */
  static int place(long hash, int tableSize) {
    return (int) (((hash >>> Integer.SIZE) * tableSize) >>> Integer.SIZE);
  }
}
