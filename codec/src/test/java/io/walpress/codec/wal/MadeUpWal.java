package io.walpress.codec.wal;

import io.walpress.codec.Bytes;
import io.walpress.codec.LittleEndian;

/** Writes well-formed WAL in 1 MiB segments, for what the recorded samples do not hold. */
final class MadeUpWal {
  static final int MAGIC_14 = 0xD10D;
  static final int MAGIC_18 = 0xD118;
  static final long START_LSN = 0x7_FFF0_0000L;

  private final Bytes wal = new Bytes();
  private final int magic;
  private long previous = START_LSN - 64;

  MadeUpWal(int magic) {
    this.magic = magic;
  }

  /** A block reference. {@code imageFlags} holds only if there is an image. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Block(int relation, int number, byte[] image, int imageFlags, byte[] data) {
    static Block withData(int relation, int number, byte[] data) {
      return new Block(relation, number, new byte[0], 0, data);
    }

    static Block withImage(int relation, int number, byte[] image, int imageFlags) {
      return new Block(relation, number, image, imageFlags, new byte[0]);
    }
  }

  /** The image, without its hole, of a heap page whose tuples count up from {@code key}. */
  static byte[] page(int tuples, int tupleBytes, int key) {
    int step = WalRecord.align(tupleBytes);
    int lower = DataPage.pointerAt(0, tuples);
    byte[] image = new byte[lower + tuples * step];
    LittleEndian.putShort(image, 12, lower);
    LittleEndian.putShort(image, 14, DataPage.BYTES - tuples * step);
    LittleEndian.putShort(image, 16, DataPage.BYTES);
    for (int i = 1; i <= tuples; i++) {
      LittleEndian.putInt(
          image,
          DataPage.pointerAt(0, i - 1),
          DataPage.pointer(DataPage.BYTES - i * step, 1, tupleBytes));
      LittleEndian.putInt(image, image.length - i * step + 24, key + i);
    }
    return image;
  }

  void add(int resourceManager, int info, int xid, byte[] main, Block... blocks) {
    Bytes record = new Bytes();
    record.put(new byte[WalRecord.HEADER_BYTES]);
    for (int i = 0; i < blocks.length; i++) {
      addBlockHeader(record, i, blocks[i]);
    }
    if (main.length > 255) {
      record.put(254);
      record.putInt(main.length);
    } else if (main.length > 0) {
      record.put(255);
      record.put(main.length);
    }
    for (Block block : blocks) {
      record.put(block.image());
      record.put(block.data());
    }
    record.put(main);
    LittleEndian.putLong(record.array(), 0, Context.pair(record.size(), xid));
    LittleEndian.putLong(record.array(), WalRecord.PREVIOUS, previous);
    LittleEndian.putShort(record.array(), WalRecord.INFO, resourceManager << 8 | info);
    WalDamage.reseal(record.array(), 0);
    append(record);
  }

  private void addBlockHeader(Bytes record, int id, Block block) {
    record.put(id);
    record.put((block.image().length > 0 ? 0x10 : 0) | (block.data().length > 0 ? 0x20 : 0));
    record.putShort(block.data().length);
    if (block.image().length > 0) {
      record.putShort(block.image().length);
      record.putShort(0);
      record.put(block.imageFlags());
      if (block.imageFlags() % 2 == 1
          && (block.imageFlags() & (magic == MAGIC_14 ? 0x02 : 0x1C)) != 0) {
        record.putShort(100);
      }
    }
    record.putInt(1663);
    record.putInt(5);
    record.putInt(block.relation());
    record.putInt(block.number());
  }

  private void append(Bytes record) {
    for (int done = 0, count; done < record.size(); done += count) {
      if (wal.size() % WalPage.BYTES == 0) {
        addPageHeader(done == 0 ? 0 : record.size() - done);
      }
      previous = done == 0 ? START_LSN + wal.size() : previous;
      count = Math.min(record.size() - done, WalPage.BYTES - wal.size() % WalPage.BYTES);
      wal.put(record.array(), done, count);
    }
    wal.put(new byte[-wal.size() & 7]);
  }

  private void addPageHeader(int remaining) {
    long lsn = START_LSN + wal.size();
    boolean isLong = lsn % SegmentHeader.MIN_SEGMENT_BYTES == 0;
    wal.putShort(magic);
    wal.putShort((remaining > 0 ? WalPage.CONTINUES : 0) | (isLong ? WalPage.LONG_HEADER : 0));
    wal.putInt(1);
    wal.putLong(lsn);
    wal.putLong(remaining);
    if (isLong) {
      wal.putLong(42);
      wal.putInt(SegmentHeader.MIN_SEGMENT_BYTES);
      wal.putInt(WalPage.BYTES);
    }
  }

  byte[] bytes() {
    return wal.toArray();
  }
}
