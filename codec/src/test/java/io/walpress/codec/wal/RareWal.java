package io.walpress.codec.wal;

import io.walpress.codec.LittleEndian;
import io.walpress.codec.wal.MadeUpWal.Block;

/** WAL for the rules of the format that the recorded samples do not reach. */
public final class RareWal {
  private static final int HEAP = 10;

  private RareWal() {}

  /** Images of PostgreSQL 14 for more than a history holds, updates, and more tables than fit. */
  public static byte[] bytes() {
    MadeUpWal wal = new MadeUpWal(MadeUpWal.MAGIC_14);
    byte[] update = new byte[Operation.UPDATE_MAIN_BYTES];
    for (int i = 0; i < 800; i++) {
      wal.add(0, 0xB0, 0, new byte[0], Block.withImage(7, i, MadeUpWal.page(100, 61, i * 100), 5));
      wal.add(0, 0xB0, 0, new byte[0], Block.withImage(7, i, new byte[50], 3));
      LittleEndian.putShort(update, Operation.UPDATE_OLD_ITEM, 1 + i % 100);
      Block other = Block.withData(7 + i % 2, Math.max(i - 1, 0), new byte[0]);
      wal.add(HEAP, 0x20, 9, update, Block.withData(7, i, new byte[20 + i % 3 * 30]), other);
    }
    for (int i = 0; i < 2000; i++) {
      wal.add(128, 0, 9, new byte[4], Block.withData(100 + i / 2, i, new byte[60]));
    }
    return wal.bytes();
  }
}
