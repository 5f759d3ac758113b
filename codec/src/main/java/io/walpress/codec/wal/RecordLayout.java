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

  // Counted from a block's tag.
  static final int BLOCK_FLAGS = 1;
  static final int DATA_LENGTH = 2;
  static final int IMAGE_LENGTH = 4;

  static final int FORK_MASK = 0x0F;
  private static final int HAS_IMAGE = 0x10;
  private static final int HAS_DATA = 0x20;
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

    /** Where the length of a compressed image's hole is, or 0. */
    int holeBytesAt;
  }

  final Block[] blocks = new Block[MAX_BLOCKS];
  int blockCount;
  int headerBytes;
  int mainBytes;

  /** How many bytes the main data's length takes at the end of the headers: 0, 1 or 4. */
  int mainLengthBytes;

  /** Where the top-level xid is, or 0. */
  int topXidAt;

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
    mainLengthBytes = 0;
    topXidAt = 0;
    for (int lastTag = -1; at + payload < length; ) {
      int tag = data[start + at] & 0xFF;
      if (tag == SHORT_MAIN || tag == LONG_MAIN) {
        boolean isShort = tag == SHORT_MAIN;
        mainBytes =
            isShort ? data[start + at + 1] & 0xFF : LittleEndian.getInt(data, start + at + 1);
        mainLengthBytes = isShort ? 1 : Integer.BYTES;
        at += 1 + mainLengthBytes;
        payload += Integer.toUnsignedLong(mainBytes);
        break;
      } else if ((tag == ORIGIN && lastTag < MAX_BLOCKS)
          || (tag == TOP_XID && lastTag != TOP_XID)) {
        topXidAt = tag == TOP_XID ? at + 1 : 0;
        at += tag == ORIGIN ? 3 : 5;
      } else if (tag > lastTag && tag < MAX_BLOCKS) {
        if (blockCount == 0 && (data[start + at + BLOCK_FLAGS] & SAME_RELATION) != 0) {
          return false;
        }
        Block block = parseBlock(data, start, at, magic);
        if ((block.dataBytes > 0) != ((data[start + at + BLOCK_FLAGS] & HAS_DATA) != 0)) {
          return false;
        }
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

  /** As {@link #parse} where the version is unknown: the lengths add up for only one. */
  boolean parseAnyVersion(byte[] data, int start) {
    return parse(data, start, MAGIC_15) || parse(data, start, MAGIC_15 - 1);
  }

  /**
   * Four bytes of a first block's relation that tell most relations apart, found without a parse:
   * its file number, or after a compressed image two bytes of that and two of the database.
   */
  static int relationNumberOfFirstBlock(byte[] data, int tagAt) {
    boolean hasImage = (data[tagAt + BLOCK_FLAGS] & HAS_IMAGE) != 0;
    return LittleEndian.getInt(data, tagAt + (hasImage ? 17 : 12));
  }

  private Block parseBlock(byte[] data, int start, int tagAt, int magic) {
    Block block = blocks[blockCount++];
    int flags = data[start + tagAt + BLOCK_FLAGS];
    block.at = tagAt;
    block.dataBytes = LittleEndian.getShort(data, start + tagAt + DATA_LENGTH);
    block.hasImage = (flags & HAS_IMAGE) != 0;
    block.imageBytes = 0;
    block.holeBytesAt = 0;
    block.compressed = false;
    int at = tagAt + IMAGE_LENGTH;
    if (block.hasImage) {
      int imageFlags = data[start + at + 4];
      int compression = magic < MAGIC_15 ? COMPRESSED_BEFORE_15 : COMPRESSED_SINCE_15;
      block.imageBytes = LittleEndian.getShort(data, start + at);
      block.compressed = (imageFlags & compression) != 0;
      at += 5;
      if (block.compressed && (imageFlags & IMAGE_HAS_HOLE) != 0) {
        block.holeBytesAt = at;
        at += Short.BYTES;
      }
    }
    boolean sameRelation = (flags & SAME_RELATION) != 0;
    block.relationAt = sameRelation ? blocks[blockCount - 2].relationAt : at;
    block.numberAt = sameRelation ? at : at + RELATION_BYTES;
    return block;
  }
}
