package io.walpress.codec.wal;

import java.util.Arrays;

/**
 * Remembers where in the history heap tuples and page images lie, so that an update is coded
 * against the tuple that it replaces. It forgets on a collision. For one thread at a time.
 *
 * <p>An entry holds a position in its upper half, a check of the key, and in 16 bits a length.
 */
final class KnownTuples {
  static final long NONE = 0;

  /** Where a page's tuple lines up with the row of one in a WAL record. */
  private static final int ROW_IN_TUPLE = 16;

  private static final int PAGE = 0;
  private static final int INDEX_BITS = 14;

  private final long[] entries = new long[1 << INDEX_BITS];

  void clear() {
    Arrays.fill(entries, NONE);
  }

  static int at(long entry) {
    return (int) (entry >>> Integer.SIZE);
  }

  static int length(long entry) {
    return (int) entry & 0xFFFF;
  }

  /** Mixes the address of a tuple, or with item 0 of a page, into the upper bits. */
  static long hash(Relation relation, int block, int item) {
    return (Context.pair(block, item) + ((long) relation.id << 48)) * 0x9E3779B97F4A7C15L;
  }

  void putTuple(Relation relation, int block, int item, int at, int length) {
    long hash = hash(relation, block, item);
    entries[(int) (hash >>> -INDEX_BITS)] =
        Context.pair(check(hash) << Short.SIZE | (length & 0xFFFF), at);
  }

  void putPage(Relation relation, int block, int at, int length) {
    putTuple(relation, block, PAGE, at, length);
  }

  /** The entry for the row of a tuple, or {@link #NONE}. */
  long find(byte[] data, Relation relation, int block, int item) {
    long tuple = item == PAGE ? NONE : get(relation, block, item);
    if (tuple != NONE) {
      return tuple;
    }
    long page = get(relation, block, PAGE);
    int at = at(page);
    if (length(page) < DataPage.HEADER_BYTES
        || !DataPage.isSound(data, at, length(page))
        || item < 1
        || item > DataPage.pointerCount(data, at)) {
      return NONE;
    }
    int pointer = DataPage.pointer(data, at, item - 1);
    if (!DataPage.hasTuple(pointer, DataPage.upper(data, at), DataPage.BYTES)
        || DataPage.length(pointer) <= ROW_IN_TUPLE) {
      return NONE;
    }
    int tupleAt = at + length(page) - DataPage.BYTES + DataPage.offset(pointer);
    return Context.pair(DataPage.length(pointer) - ROW_IN_TUPLE, tupleAt + ROW_IN_TUPLE);
  }

  private long get(Relation relation, int block, int item) {
    long hash = hash(relation, block, item);
    long entry = entries[(int) (hash >>> -INDEX_BITS)];
    return (int) entry >>> Short.SIZE == check(hash) ? entry : NONE;
  }

  private static int check(long hash) {
    return (int) (hash >>> Integer.SIZE) & 0xFFFF;
  }

  long memoryBytes() {
    return (long) entries.length * Long.BYTES;
  }
}
