package io.walpress.codec.wal;

import io.walpress.codec.LittleEndian;

/**
 * Where the parts of a WAL record lie, counted from its first byte. For one thread at a time.
 *
 * <p>After the {@link WalRecord} header come tagged headers, then each block's image and data, then
 * the main data.
 *
 * <pre>
 * 0 to 32  a block: fork and flags 1, data length 2,
 *          with an image: its length 2, hole offset 2, flags 1, (compressed with a hole: its length 2),
 *          unless it is that of the block before: tablespace 4, database 4, relation 4,
 *          block number 4
 * 252      the top-level xid 4
 * 253      the replication origin 2
 * 254, 255 the main data's length in 4 or 1; always the last
 * </pre>
 */
final class RecordLayout {
  static final int MAX_BLOCKS = 33;
  static final int RELATION_BYTES = 12;

  /** The headers of a WAL record never take more. */
  static final int MAX_HEADER_BYTES = 1024;

  static final int FORK_MASK = 0x0F;
  private static final int HAS_IMAGE = 0x10;
  private static final int SAME_RELATION = 0x80;
  private static final int IMAGE_HAS_HOLE = 0x01;

  private static final int TOP_XID = 252;
  private static final int ORIGIN = 253;
  private static final int LONG_MAIN = 254;
  private static final int SHORT_MAIN = 255;

  /** PostgreSQL 15, which added compression methods, gave the image flags other meanings. */
  private static final int MAGIC_15 = 0xD110;

  private static final int COMPRESSED_BEFORE_15 = 0x02;
  private static final int COMPRESSED_SINCE_15 = 0x1C;

  /** One block reference. */
  static final class Block {
    /** Where its tag is; the flags and the data length follow. */
    int at;

    int dataBytes;
    boolean hasImage;
    boolean compressed;
    int imageBytes;
    int relationAt;
    int numberAt;
  }

  final Block[] blocks = new Block[MAX_BLOCKS];
  int blockCount;
  int headerBytes;
  int mainBytes;

  RecordLayout() {
    for (int i = 0; i < MAX_BLOCKS; i++) {
      blocks[i] = new Block();
    }
  }

  /**
   * Reads the headers of the WAL record at {@code start}, and tells whether they add up to its
   * length. The array must reach {@link #MAX_HEADER_BYTES} past the start, whatever it holds there.
   */
  boolean parse(byte[] data, int start, int magic) {
    int length = WalRecord.length(data, start);
    long payload = 0;
    int at = WalRecord.HEADER_BYTES;
    blockCount = 0;
    mainBytes = 0;
    for (int lastTag = -1; at + payload < length; ) {
      int tag = data[start + at] & 0xFF;
      if (tag == SHORT_MAIN || tag == LONG_MAIN) {
        boolean isShort = tag == SHORT_MAIN;
        mainBytes =
            isShort ? data[start + at + 1] & 0xFF : LittleEndian.getInt(data, start + at + 1);
        at += isShort ? 2 : 5;
        payload += Integer.toUnsignedLong(mainBytes);
        break;
      } else if ((tag == ORIGIN && lastTag < MAX_BLOCKS)
          || (tag == TOP_XID && lastTag != TOP_XID)) {
        at += tag == ORIGIN ? 3 : 5;
      } else if (tag > lastTag && tag < MAX_BLOCKS) {
        if (blockCount == 0 && (data[start + at + 1] & SAME_RELATION) != 0) {
          return false;
        }
        Block block = parseBlock(data, start, at, magic);
        payload += block.imageBytes + block.dataBytes;
        at = block.numberAt + Integer.BYTES;
      } else {
        return false;
      }
      lastTag = tag;
    }
    headerBytes = at;
    return at + payload == length;
  }

  private Block parseBlock(byte[] data, int start, int tagAt, int magic) {
    Block block = blocks[blockCount++];
    int flags = data[start + tagAt + 1];
    block.at = tagAt;
    block.dataBytes = LittleEndian.getShort(data, start + tagAt + 2);
    block.hasImage = (flags & HAS_IMAGE) != 0;
    block.imageBytes = 0;
    block.compressed = false;
    int at = tagAt + 4;
    if (block.hasImage) {
      int imageFlags = data[start + at + 4];
      int compression = magic < MAGIC_15 ? COMPRESSED_BEFORE_15 : COMPRESSED_SINCE_15;
      block.imageBytes = LittleEndian.getShort(data, start + at);
      block.compressed = (imageFlags & compression) != 0;
      at += block.compressed && (imageFlags & IMAGE_HAS_HOLE) != 0 ? 7 : 5;
    }
    boolean sameRelation = (flags & SAME_RELATION) != 0;
    block.relationAt = sameRelation ? blocks[blockCount - 2].relationAt : at;
    block.numberAt = sameRelation ? at : at + RELATION_BYTES;
    return block;
  }
}
