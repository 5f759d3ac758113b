package io.walpress.codec;

import java.util.Arrays;

/**
 * Reads what {@link Bytes} wrote, and throws {@link DamagedException} rather than pass its end. For
 * one thread at a time.
 */
public final class ByteReader {
  private final byte[] array;
  private final int end;
  private int position;

  public ByteReader(byte[] array) {
    this(array, 0, array.length);
  }

  public ByteReader(byte[] array, int from, int end) {
    this.array = array;
    this.position = from;
    this.end = end;
  }

  public byte[] array() {
    return array;
  }

  public int position() {
    return position;
  }

  public int remaining() {
    return end - position;
  }

  /** Steps over {@code length} bytes, and returns where in the array they begin. */
  public int take(int length) {
    if (length < 0 || length > end - position) {
      throw new DamagedException("it ends too early");
    }
    position += length;
    return position - length;
  }

  /** The next byte, from 0 to 255. */
  public int get() {
    return array[take(1)] & 0xFF;
  }

  public byte[] getBytes(int length) {
    int from = take(length);
    return Arrays.copyOfRange(array, from, from + length);
  }

  /** The next two bytes, from 0 to 65,535. */
  public int getShort() {
    return LittleEndian.getShort(array, take(Short.BYTES));
  }

  public int getInt() {
    return LittleEndian.getInt(array, take(Integer.BYTES));
  }

  public long getLong() {
    return LittleEndian.getLong(array, take(Long.BYTES));
  }

  public long getVarint() {
    long value = 0;
    for (int shift = 0; shift < Long.SIZE; shift += 7) {
      int next = get();
      value |= (long) (next & 0x7F) << shift;
      if (next < 0x80) {
        return value;
      }
    }
    throw new DamagedException("a number is too long");
  }

  public long getSignedVarint() {
    long value = getVarint();
    return (value >>> 1) ^ -(value & 1);
  }

  /** A varint from 0 to {@code max}: the way to read a length before allocating from it. */
  public int getCount(int max) {
    long value = getVarint();
    if (value < 0 || value > max) {
      throw new DamagedException("a stored size of " + value + " is above the limit of " + max);
    }
    return (int) value;
  }
}
