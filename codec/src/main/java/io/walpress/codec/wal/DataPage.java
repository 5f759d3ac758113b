package io.walpress.codec.wal;

import io.walpress.codec.LittleEndian;

/**
 * The image of a table's or index's page, from which the hole in the middle may be left out.
 *
 * <pre>
 * header 24 | line pointers, 4 each | hole | tuples | special space
 *                                 lower  upper    special         8192
 * </pre>
 *
 * A line pointer holds a tuple's offset in the page (15 bits), flags (2) and its length (15).
 */
final class DataPage {
  static final int BYTES = 8192;
  static final int HEADER_BYTES = 24;
  static final int POINTER_BYTES = 4;

  private static final int LOWER = 12;
  private static final int UPPER = 14;
  private static final int SPECIAL = 16;

  private DataPage() {}

  static int upper(byte[] data, int at) {
    return LittleEndian.getShort(data, at + UPPER);
  }

  static int special(byte[] data, int at) {
    return LittleEndian.getShort(data, at + SPECIAL);
  }

  static int pointerCount(byte[] data, int at) {
    return (LittleEndian.getShort(data, at + LOWER) - HEADER_BYTES) / POINTER_BYTES;
  }

  /** Whether the header at {@code at} fits an image of that length. */
  static boolean isSound(byte[] data, int at, int imageBytes) {
    int lower = LittleEndian.getShort(data, at + LOWER);
    int upper = upper(data, at);
    int special = special(data, at);
    return lower >= HEADER_BYTES
        && lower <= upper
        && upper <= special
        && special <= BYTES
        && (upper | special) % WalRecord.ALIGNMENT == 0
        && (imageBytes == BYTES || imageBytes == BYTES - (upper - lower));
  }

  /** Where line pointer {@code index}, counted from 0, lies. */
  static int pointerAt(int at, int index) {
    return at + HEADER_BYTES + index * POINTER_BYTES;
  }

  static int pointer(byte[] data, int at, int index) {
    return LittleEndian.getInt(data, pointerAt(at, index));
  }

  static int pointer(int offset, int flags, int length) {
    return (offset & 0x7FFF) | (flags & 3) << 15 | length << 17;
  }

  static int offset(int pointer) {
    return pointer & 0x7FFF;
  }

  static int flags(int pointer) {
    return pointer >>> 15 & 3;
  }

  static int length(int pointer) {
    return pointer >>> 17;
  }

  /**
   * How many line pointers from {@code index} on, and before {@code end}, differ only in that each
   * tuple lies right below the one before. The run stops short of offsets below {@code lowest}.
   */
  static int runLength(byte[] data, int at, int index, int end, int lowest) {
    int pointer = pointer(data, at, index);
    int step = WalRecord.align(length(pointer));
    int room = step == 0 ? 0 : offset(pointer) - lowest;
    int next = index + 1;
    while (next < end && (room -= step) >= 0 && pointer(data, at, next) == (pointer -= step)) {
      next++;
    }
    return next - index;
  }

  /** Whether a line pointer leads to a tuple between those two offsets. */
  static boolean hasTuple(int pointer, int upper, int special) {
    int offset = offset(pointer);
    return length(pointer) > 0
        && offset >= upper
        && offset + length(pointer) <= special
        && offset % WalRecord.ALIGNMENT == 0;
  }
}
