package io.walpress.codec.wal;

/** The kinds of WAL record whose content we know something about. */
enum Operation {
  /** Commit or abort, plain or prepared. The main data begins with the time. */
  TRANSACTION_END,

  /** The data is a tuple. The main data begins with its item number. */
  HEAP_INSERT,

  /** The data is the new tuple. The old one is in the last block. */
  HEAP_UPDATE,

  /** The data is tuples, each after its length. */
  HEAP_MULTI_INSERT,

  /** The data of both halves is index tuples. */
  BTREE_SPLIT,

  /** Pruning, vacuuming or deduplicating. The data is mostly 16-bit item numbers. */
  ITEM_LIST,

  OTHER;

  // In the main data of an update.
  static final int UPDATE_OLD_ITEM = 4;
  static final int UPDATE_FLAGS = 7;
  static final int UPDATE_NEW_ITEM = 12;
  static final int UPDATE_MAIN_BYTES = 14;

  /** The flags of an update that leaves out what the new tuple begins or ends with. */
  static final int UPDATE_IS_PARTIAL = 0x60;

  private static final int TRANSACTION = 1;
  private static final int HEAP2 = 9;
  private static final int HEAP = 10;
  private static final int BTREE = 11;

  /** The operation of the WAL record at {@code at}. */
  static Operation of(byte[] data, int at) {
    int resourceManager = data[at + WalRecord.RESOURCE_MANAGER] & 0xFF;
    int info = data[at + WalRecord.INFO];
    int code = info & (resourceManager == BTREE ? 0xF0 : 0x70);
    return switch (resourceManager << Byte.SIZE | code) {
      case TRANSACTION << 8,
          TRANSACTION << 8 | 0x20,
          TRANSACTION << 8 | 0x30,
          TRANSACTION << 8 | 0x40 ->
          TRANSACTION_END;
      case HEAP << 8 -> HEAP_INSERT;
      case HEAP << 8 | 0x20, HEAP << 8 | 0x40 -> HEAP_UPDATE;
      case HEAP2 << 8 | 0x50 -> HEAP_MULTI_INSERT;

      case BTREE << 8 | 0x30, BTREE << 8 | 0x40 -> BTREE_SPLIT;
      case (HEAP2 << 8) | 0x10,
          (HEAP2 << 8) | 0x20,
          (HEAP2 << 8) | 0x30,
          (BTREE << 8) | 0x60,
          (BTREE << 8) | 0x70,
          (BTREE << 8) | 0xC0 ->
          ITEM_LIST;
      default -> OTHER;
    };
  }
}
