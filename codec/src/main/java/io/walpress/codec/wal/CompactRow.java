package io.walpress.codec.wal;

import io.walpress.codec.LittleEndian;
import java.util.Arrays;

/**
 * How a short WAL record makes a single row, which is far quicker to code than a row for each part:
 * all after the fixed header, with each part filled up with zeros to whole words. Immutable.
 */
final class CompactRow {
  /** The most that may follow the headers. */
  private static final int MAX_BODY_BYTES = 48;

  /** Lists of items have many lengths, and each length is a class that must be learned. */
  private static final int MAX_LIST_BODY_BYTES = 20;

  private static final int MAX_BLOCKS = 4;

  /** Where in the WAL record each word begins, and which of its bytes belong to it. */
  private final int[] offsets;

  private final long[] masks;

  /** The word that the main data begins in, or -1. */
  final int mainWord;

  CompactRow(RecordLayout layout) {
    int[] ends = new int[layout.blockCount + 2];
    ends[0] = layout.headerBytes;
    for (int i = 0; i < layout.blockCount; i++) {
      ends[i + 1] = ends[i] + layout.blocks[i].dataBytes;
    }
    ends[ends.length - 1] = ends[ends.length - 2] + layout.mainBytes;
    int[] starts = new int[ends.length + ends[ends.length - 1] / Long.BYTES];
    long[] kept = new long[starts.length];
    int words = 0;
    int at = WalRecord.HEADER_BYTES;
    for (int end : ends) {
      for (; at < end; at += Long.BYTES) {
        starts[words] = at;
        kept[words++] = -1L >>> (Math.max(at + Long.BYTES - end, 0) * Byte.SIZE);
      }
      at = end;
    }
    offsets = Arrays.copyOf(starts, words);
    masks = Arrays.copyOf(kept, words);
    mainWord = layout.mainBytes == 0 ? -1 : words - WalRecord.align(layout.mainBytes) / Long.BYTES;
  }

  /** The longest that a WAL record with these headers can be and still be compact; 0 for never. */
  static int maxLength(Operation operation, RecordLayout layout) {
    for (int i = 0; i < layout.blockCount; i++) {
      if (layout.blocks[i].hasImage || i == MAX_BLOCKS) {
        return 0;
      }
    }
    return switch (operation) {
      case HEAP_INSERT, HEAP_MULTI_INSERT, BTREE_SPLIT -> 0;
      case ITEM_LIST -> layout.headerBytes + MAX_LIST_BODY_BYTES;
      default -> layout.headerBytes + MAX_BODY_BYTES;
    };
  }

  int bytes() {
    return offsets.length * Long.BYTES;
  }

  void gather(byte[] data, int at, long[] row) {
    for (int i = 0; i < offsets.length; i++) {
      row[i] = LittleEndian.getLong(data, at + offsets[i]) & masks[i];
    }
  }

  /** Each part overwrites the zeros of the one before. */
  void scatter(long[] state, int word, byte[] data, int at) {
    for (int offset : offsets) {
      LittleEndian.putLong(data, at + offset, state[word++]);
    }
  }
}
