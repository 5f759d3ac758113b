package io.walpress.codec.wal;

import io.walpress.codec.LittleEndian;
import io.walpress.codec.wal.WalRecordInfo.BlockReference;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Checks and describes a WAL record that arrives in pieces, keeping only its first bytes. For one
 * thread at a time.
 */
final class RecordAssembler {
  /** Stands for the magic number until a page header has given it. */
  static final int UNKNOWN_MAGIC = -1;

  private static final Instant POSTGRES_EPOCH = Instant.parse("2000-01-01T00:00:00Z");

  private final byte[] head = new byte[RecordLayout.MAX_HEADER_BYTES + Long.BYTES];
  private final RecordLayout layout = new RecordLayout();
  private final CRC32C crc = new CRC32C();
  private long lsn;
  private int length;
  private int seen;

  void begin(long recordLsn, int recordLength) {
    lsn = recordLsn;
    length = recordLength;
    seen = 0;
    crc.reset();
  }

  void abandon() {
    seen = length;
  }

  /** The bytes still to come, or 0 between WAL records. */
  int missing() {
    return length - seen;
  }

  void add(byte[] data, int from, int count) {
    if (seen < head.length) {
      System.arraycopy(data, from, head, seen, Math.min(count, head.length - seen));
    }
    int ofHeader = Math.min(count, Math.max(WalRecord.HEADER_BYTES - seen, 0));
    crc.update(data, from + ofHeader, count - ofHeader);
    seen += count;
  }

  /** Describes the complete WAL record, or returns null if it is not intact. */
  @Nullable WalRecordInfo finish(long endLsn, int magic) {
    crc.update(head, 0, WalRecord.CRC);
    if ((int) crc.getValue() != LittleEndian.getInt(head, WalRecord.CRC)
        || !(magic == UNKNOWN_MAGIC
            ? layout.parseAnyVersion(head, 0)
            : layout.parse(head, 0, magic))) {
      return null;
    }
    int resourceManager = head[WalRecord.RESOURCE_MANAGER] & 0xFF;
    int info = head[WalRecord.INFO] & 0xFF;
    boolean endsTransaction =
        Operation.of(head, 0) == Operation.TRANSACTION_END
            && layout.blockCount == 0
            && layout.mainBytes >= Long.BYTES;
    Instant time =
        endsTransaction
            ? POSTGRES_EPOCH.plus(LittleEndian.getLong(head, layout.headerBytes), ChronoUnit.MICROS)
            : null;
    return new WalRecordInfo(
        lsn, endLsn, unsigned(WalRecord.XID), resourceManager, info, length, blocks(), time);
  }

  private List<BlockReference> blocks() {
    List<BlockReference> blocks = new ArrayList<>(layout.blockCount);
    for (int i = 0; i < layout.blockCount; i++) {
      RecordLayout.Block block = layout.blocks[i];
      blocks.add(
          new BlockReference(
              unsigned(block.relationAt),
              unsigned(block.relationAt + Integer.BYTES),
              unsigned(block.relationAt + 2 * Integer.BYTES),
              head[block.at + RecordLayout.BLOCK_FLAGS] & RecordLayout.FORK_MASK,
              unsigned(block.numberAt),
              block.hasImage));
    }
    return List.copyOf(blocks);
  }

  private long unsigned(int at) {
    return Integer.toUnsignedLong(LittleEndian.getInt(head, at));
  }
}
