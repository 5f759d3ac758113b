package io.walpress.codec.wal;

import io.walpress.codec.DamagedException;
import io.walpress.codec.LittleEndian;
import io.walpress.codec.wal.rows.RowCoder;
import io.walpress.codec.wal.rows.Table;

/**
 * Codes a page's line pointers as runs of tuples of one length, each right below the one before.
 *
 * <p>A run is a number of four 16-bit parts: the length, the flags, how far its first tuple is from
 * where it was expected, and how many more line pointers it has. That distance is counted in
 * eights, and any remainder goes above the flags. A line pointer without a tuple has its offset
 * there instead, and its run repeats it.
 */
final class LinePointers {
  private LinePointers() {}

  /** Codes the line pointers from {@code index} up to {@code end} of the page at {@code at}. */
  static void code(RowCoder rows, Table runs, int at, int index, int end) {
    byte[] data = rows.data;
    int lastOffset = DataPage.special(data, at);
    while (index < end) {
      long run = rows.number(runs, rows.decoding ? 0 : measure(data, at, index, end, lastOffset));
      int length = (int) run & 0x7FFF;
      int flags = (int) run >>> 16;
      int distance = (short) (run >>> 32);
      int count = 1 + (int) (run >>> 48);
      if (count > end - index) {
        throw new DamagedException("a page has too many line pointers");
      }
      int step = WalRecord.align(length);
      int offset = length == 0 ? distance : lastOffset - step + (distance << 3) + (flags >>> 2);
      if (rows.decoding) {
        expand(
            data,
            DataPage.pointerAt(at, index),
            count,
            DataPage.pointer(offset, flags, length),
            step);
      }
      lastOffset = length == 0 ? lastOffset : offset - (count - 1) * step;
      index += count;
    }
  }

  private static void expand(byte[] data, int at, int count, int pointer, int step) {
    for (int i = 0; i < count; i++) {
      LittleEndian.putInt(data, at + i * DataPage.POINTER_BYTES, pointer - i * step);
    }
  }

  private static long measure(byte[] data, int at, int index, int end, int lastOffset) {
    int pointer = DataPage.pointer(data, at, index);
    int length = DataPage.length(pointer);
    int step = WalRecord.align(length);
    int more = DataPage.runLength(data, at, index, end, 0) - 1;
    int miss = DataPage.offset(pointer) - (lastOffset - step);
    long distance = (length == 0 ? DataPage.offset(pointer) : miss >> 3) & 0xFFFF;
    int flags = DataPage.flags(pointer) | (length == 0 ? 0 : miss & 7) << 2;
    return length | (long) flags << 16 | distance << 32 | (long) more << 48;
  }
}
