package io.walpress.codec.wal.rows;

import io.walpress.codec.ByteReader;
import io.walpress.codec.Bytes;
import io.walpress.codec.DamagedException;
import io.walpress.codec.LittleEndian;

/** Reads what {@link BitWriter} wrote. For one thread at a time. */
final class BitReader {
  private final Bytes copy = new Bytes();
  private byte[] array = copy.array();

  /** In bits. */
  private int position;

  /** Takes all that is left of {@code in}, copied so that a peek at its end stays in range. */
  void open(ByteReader in) {
    int length = in.remaining();
    copy.clear();
    copy.put(in.array(), in.take(length), length);
    copy.putLong(0);
    array = copy.array();
    position = 0;
  }

  /** At least {@link BitWriter#MAX_BITS} bits from the position on, at the top. */
  long peek() {
    return Long.reverseBytes(LittleEndian.getLong(array, position >>> 3)) << (position & 7);
  }

  void skip(int count) {
    position += count;
  }

  /** The highest 0 to 63 bits. Only the lowest six bits of {@code count} matter. */
  private static long top(long bits, int count) {
    return bits >>> 1 >>> ~count;
  }

  long get(int count) {
    long value = top(peek(), count);
    position += count;
    return value;
  }

  /** A number from {@link BitWriter#putSmall}, which may not exceed {@code max}. */
  int getSmall(int max) {
    int zeros = Math.min(Long.numberOfLeadingZeros(peek()), BitWriter.MAX_BITS / 2);
    long value = get(2 * zeros + 1) - 1;
    if (value < 0 || value > max) {
      throw new DamagedException("a plan holds " + value + " where the limit is " + max);
    }
    return (int) value;
  }

  long getSigned() {
    if (get(1) == 0) {
      return 0;
    }
    int lowerBits = (int) get(BitWriter.WIDTH_BITS);
    int half = lowerBits / 2;
    long zigzag = 1L << lowerBits | get(lowerBits - half) << half | get(half);
    return zigzag >>> 1 ^ -(zigzag & 1);
  }

  long memoryBytes() {
    return copy.memoryBytes();
  }
}
