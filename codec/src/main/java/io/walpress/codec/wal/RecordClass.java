package io.walpress.codec.wal;

import io.walpress.codec.LittleEndian;
import io.walpress.codec.wal.rows.Table;
import io.walpress.codec.wal.rows.Tables;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The WAL records whose headers are the same but for their numbers: one operation on the same
 * relations, with the same parts. Each class has tables of its own.
 */
final class RecordClass {
  /** The place of a block reference's parts in the headers, and the tables for its data. */
  static final class Block {
    final Relation relation;
    final int dataLengthAt;
    final int numberAt;
    final boolean hasImage;
    final boolean compressed;
    final int dataTables;

    Block(RecordLayout.Block layout, Relation relation, Tables tables) {
      this.relation = relation;
      dataLengthAt = layout.at + RecordLayout.DATA_LENGTH;
      numberAt = layout.numberAt;
      hasImage = layout.hasImage;
      compressed = layout.compressed;
      dataTables = tables.reserve(layout.dataBytes > 0 ? Tables.BY_LENGTH : 0);
    }

    int dataBytes(byte[] data, int recordAt) {
      return LittleEndian.getShort(data, recordAt + dataLengthAt);
    }

    int imageBytes(byte[] data, int recordAt) {
      return hasImage ? LittleEndian.getShort(data, recordAt + dataLengthAt + Short.BYTES) : 0;
    }

    int number(byte[] data, int recordAt) {
      return LittleEndian.getInt(data, recordAt + numberAt);
    }
  }

  final int id;

  /** The headers of the class's first WAL record, from which the rest follows. */
  final byte[] definition;

  /** Info and resource manager, as the header's four bytes from {@link WalRecord#INFO}. */
  final int info;

  final Operation operation;
  final boolean hasXid;
  final int headerBytes;
  final Block[] blocks;

  /** The layout of the one row, if the class is a compact one. All its lengths are then fixed. */
  final @Nullable CompactRow compact;

  /** For the compact row, or else for the headers after the fixed one. */
  final Table headers;

  final @Nullable Block firstBlock;

  /** For what comes next in the same transaction. */
  final int steps;

  final int mainTables;

  /** For lists of item numbers. */
  final int itemPairs;

  /** The next class with the same hash. */
  @Nullable RecordClass collision;

  private final int minLength;
  private final int maxLength;
  private final int mainLengthShift;
  private final long[] pattern;
  private final long[] mask;

  RecordClass(int id, byte[] definition, RecordLayout layout, Relation[] relations, Tables tables) {
    this.id = id;
    this.definition = definition;
    info = LittleEndian.getInt(definition, WalRecord.INFO);
    operation = Operation.of(definition, 0);
    hasXid = LittleEndian.getInt(definition, WalRecord.XID) != 0;
    headerBytes = layout.headerBytes;
    mainLengthShift = Integer.SIZE - layout.mainLengthBytes * Byte.SIZE;

    int length = WalRecord.length(definition, 0);
    int maxCompactLength = CompactRow.maxLength(operation, layout);
    compact = length <= maxCompactLength ? new CompactRow(layout) : null;
    minLength = compact != null ? length : maxCompactLength + 1;
    maxLength = compact != null ? length : RecordModel.MAX_RECORD_BYTES;
    byte[] constant = constantBytes(layout, compact != null);
    byte[] padded = Arrays.copyOf(definition, constant.length);
    pattern = new long[(constant.length - WalRecord.INFO) / Long.BYTES];
    mask = new long[pattern.length];
    for (int i = 0; i < mask.length; i++) {
      mask[i] = LittleEndian.getLong(constant, WalRecord.INFO + i * Long.BYTES);
      pattern[i] = LittleEndian.getLong(padded, WalRecord.INFO + i * Long.BYTES) & mask[i];
    }

    tables.nameOwner(2 * Arrays.hashCode(pattern) + (hasXid ? 1 : 0));
    blocks = new Block[relations.length];
    for (int i = 0; i < blocks.length; i++) {
      blocks[i] = new Block(layout.blocks[i], relations[i], tables);
    }
    firstBlock = blocks.length == 0 ? null : blocks[0];
    headers =
        tables.closed(
            tables.reserve(1),
            compact != null ? compact.bytes() : headerBytes - WalRecord.HEADER_BYTES);
    steps = tables.reserve(1);
    mainTables = tables.reserve(compact != null ? 0 : Tables.BY_LENGTH);
    itemPairs = tables.reserve(1);
  }

  /** Marks the bytes of the headers that all WAL records of the class share. */
  private static byte[] constantBytes(RecordLayout layout, boolean fixedLengths) {
    byte[] constant = new byte[WalRecord.align(layout.headerBytes)];
    Arrays.fill(
        constant, 0, layout.headerBytes - (fixedLengths ? 0 : layout.mainLengthBytes), (byte) -1);
    clear(constant, WalRecord.CRC, Integer.BYTES);
    clear(constant, layout.topXidAt, Integer.BYTES);
    for (int i = 0; i < layout.blockCount; i++) {
      RecordLayout.Block block = layout.blocks[i];
      clear(
          constant,
          block.at + RecordLayout.DATA_LENGTH,
          block.dataBytes > 0 && !fixedLengths ? Short.BYTES : 0);
      clear(constant, block.at + RecordLayout.IMAGE_LENGTH, block.hasImage ? 2 * Short.BYTES : 0);
      clear(constant, block.holeBytesAt, Short.BYTES);
      clear(constant, block.numberAt, Integer.BYTES);
    }
    return constant;
  }

  private static void clear(byte[] bytes, int at, int length) {
    Arrays.fill(bytes, at, at + length, (byte) 0);
  }

  /** Whether the WAL record at {@code at} is of this class, and its lengths add up. */
  boolean matches(byte[] data, int at) {
    int length = WalRecord.length(data, at);
    if (length < minLength || length > maxLength) {
      return false;
    }
    long wrong = 0;
    for (int i = 0; i < mask.length; i++) {
      wrong |=
          (LittleEndian.getLong(data, at + WalRecord.INFO + i * Long.BYTES) & mask[i]) ^ pattern[i];
    }
    return wrong == 0
        && hasXid == (LittleEndian.getInt(data, at + WalRecord.XID) != 0)
        && length(data, at) == length;
  }

  /** The length that the headers after the fixed one add up to. */
  long length(byte[] data, int at) {
    if (compact != null) {
      return maxLength;
    }
    long length = headerBytes + Integer.toUnsignedLong(mainBytes(data, at));
    for (Block block : blocks) {
      length += block.dataBytes(data, at) + block.imageBytes(data, at);
    }
    return length;
  }

  /** How much of a WAL record must be there before any of it is coded. */
  int leadBytes() {
    return compact != null ? maxLength : headerBytes;
  }

  int mainBytes(byte[] data, int at) {
    int lastFour = LittleEndian.getInt(data, at + headerBytes - Integer.BYTES);
    return (int) (Integer.toUnsignedLong(lastFour) >>> mainLengthShift);
  }
}
