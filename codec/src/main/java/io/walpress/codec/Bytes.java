package io.walpress.codec;

import java.util.Arrays;

/** A growing byte buffer whose array is open to hot loops. For one thread at a time. */
public final class Bytes {
  private byte[] array = new byte[0];
  private int size;

  /** The backing array, valid until the buffer next grows. */
  public byte[] array() {
    return array;
  }

  public int size() {
    return size;
  }

  /** Cuts the buffer, or takes in bytes that the caller wrote to room from {@link #reserve}. */
  public void resize(int newSize) {
    size = newSize;
  }

  public void clear() {
    size = 0;
  }

  /** Makes room for {@code more} bytes after the end, and returns the backing array. */
  public byte[] reserve(int more) {
    if (more > array.length - size) {
      grow(more);
    }
    return array;
  }

  private void grow(int more) {
    int needed = Math.addExact(size, more);
    array = Arrays.copyOf(array, Math.max(needed, array.length + (array.length >> 1) + 64));
  }

  public void put(int oneByte) {
    reserve(1)[size++] = (byte) oneByte;
  }

  public void put(byte[] source) {
    put(source, 0, source.length);
  }

  public void put(byte[] source, int from, int length) {
    System.arraycopy(source, from, reserve(length), size, length);
    size += length;
  }

  public void put(Bytes source) {
    put(source.array, 0, source.size);
  }

  public void putShort(int value) {
    LittleEndian.putShort(reserve(Short.BYTES), size, value);
    size += Short.BYTES;
  }

  public void putInt(int value) {
    LittleEndian.putInt(reserve(Integer.BYTES), size, value);
    size += Integer.BYTES;
  }

  public void putLong(long value) {
    LittleEndian.putLong(reserve(Long.BYTES), size, value);
    size += Long.BYTES;
  }

  /** Seven bits a byte, lowest first; the top bit says that more follow. */
  public void putVarint(long value) {
    byte[] out = reserve(10);
    int at = size;
    while ((value & ~0x7FL) != 0) {
      out[at++] = (byte) (value | 0x80);
      value >>>= 7;
    }
    out[at] = (byte) value;
    size = at + 1;
  }

  /** A varint in which small values of either sign are short: 0, -1, 1, -2 become 0, 1, 2, 3. */
  public void putSignedVarint(long value) {
    putVarint((value << 1) ^ (value >> 63));
  }

  public byte[] toArray() {
    return Arrays.copyOf(array, size);
  }

  public long memoryBytes() {
    return array.length;
  }
}
