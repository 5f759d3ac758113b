package io.walpress.codec.wal;

/**
 * What the words of the row coder's context hold. Plans start fields from any part of them, so it
 * is found out, and not assumed, that an index tuple points at the heap tuple before it.
 */
final class Context {
  /** The current transaction's xid; above it the newest xid. */
  static final int XID = 1;

  /** The LSN of the WAL record. */
  static final int LSN = 2;

  /** The time of the last commit or abort. */
  static final int TIME = 3;

  /** The last block number; above it the xid that was current before the last switch. */
  static final int BLOCK = 4;

  /** The last block number in the WAL record's relation; above it the last one that differs. */
  static final int RELATION_BLOCKS = 5;

  /** The last item added to the block, or the number or length of the tuple at hand. */
  static final int ITEM = 6;

  /** The first eight bytes of the last main data. */
  static final int MAIN = 7;

  /** The words from here on belong to the current transaction. First: its last block number. */
  static final int TRANSACTION = 8;

  /** Its last heap tuple's block; above it the item number. */
  static final int TUPLE_ADDRESS = 9;

  /** Words from the start of that tuple's attributes, and then its last eight bytes. */
  static final int TUPLE = 10;

  static final int TUPLE_HEAD_WORDS = 5;
  static final int TUPLE_END = TUPLE + TUPLE_HEAD_WORDS;

  private Context() {}

  static long pair(int low, int high) {
    return Integer.toUnsignedLong(low) | (long) high << Integer.SIZE;
  }

  static int high(long word) {
    return (int) (word >>> Integer.SIZE);
  }
}
