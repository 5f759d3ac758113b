package io.walpress.codec.wal;

import io.walpress.codec.Bytes;
import io.walpress.codec.LittleEndian;
import io.walpress.codec.wal.rows.RowEncoder;
import java.util.zip.CRC32C;

/**
 * Finds the WAL records in a frame's bytes and codes them. For one thread at a time.
 *
 * <p>The outline says where they are, as <em>chains</em>: the distance to the first, how many
 * follow each other, and the LSN that the first holds. Bytes between chains are loose. After the
 * chains come the <em>repairs</em>: CRCs and padding that are not what the decoder would make them.
 */
final class RecordEncoder {
  private final RowEncoder rows;
  private final RecordModel model;
  private final History history;
  private final CRC32C crc = new CRC32C();
  private final Bytes repairs = new Bytes();

  /**
   * What {@link #isRecord} found: the id of the class, which may be the next one not yet defined.
   */
  private int found;

  private int lastRepairAt;

  RecordEncoder(RowEncoder rows, RecordModel model, History history) {
    this.rows = rows;
    this.model = model;
    this.history = history;
  }

  /** Codes the history's open window. */
  void encode(Bytes outline) {
    Window window = model.window;
    repairs.clear();
    lastRepairAt = window.from;
    if (history.recordCount() > 0) {
      repairPadding(history.recordAt(0));
    }
    int coded = Math.max(history.recordsEnd, window.from);
    for (int at = search(history.searchStart()); coded < window.to; at = search(coded)) {
      outline.putSignedVarint(at - coded);
      window.loose(coded, at);
      if (at == window.to) {
        break;
      }
      encodeChain(at, outline);
      coded = history.recordsEnd;
    }
    outline.put(repairs);
    outline.put(0);
  }

  /** The first WAL record from {@code at} on, or else the window's end. */
  private int search(int at) {
    byte[] data = rows.data;
    int end = model.window.to;
    for (; at <= end - WalRecord.HEADER_BYTES; at++) {
      long first = LittleEndian.getLong(data, at);
      if (first == 0) {
        at += Integer.BYTES;
      } else if (isLength((int) first) && isRecord(at)) {
        return at;
      }
    }
    return end;
  }

  private static boolean isLength(int length) {
    return Integer.compareUnsigned(
            length - WalRecord.HEADER_BYTES, RecordModel.MAX_RECORD_BYTES - WalRecord.HEADER_BYTES)
        <= 0;
  }

  /** Whether headers that add up lie here. The CRC may be wrong, or in a frame to come. */
  private boolean isRecord(int at) {
    byte[] data = rows.data;
    long previous = LittleEndian.getLong(data, at + WalRecord.PREVIOUS);
    if (LittleEndian.getShort(data, at + WalRecord.ZERO) != 0
        || previous == 0
        || previous % WalRecord.ALIGNMENT != 0) {
      return false;
    }
    RecordClass known = model.classes.find(data, at);
    found = known != null ? known.id : model.classes.size();
    int leadBytes = known != null ? known.leadBytes() : model.classes.leadBytes(data, at);
    // A fixed header with nothing after it is too easily imitated, unless the CRC agrees.
    return leadBytes > 0
        && model.window.reaches(at + leadBytes)
        && at + leadBytes > model.window.from
        && (leadBytes > WalRecord.HEADER_BYTES || hasRightCrc(at, leadBytes));
  }

  private void encodeChain(int at, Bytes outline) {
    byte[] data = rows.data;
    long previous = LittleEndian.getLong(data, at + WalRecord.PREVIOUS);
    outline.putSignedVarint(previous - model.lastLsn);
    model.lastLsn = previous;
    int count = 0;
    do {
      encodeRecord(at);
      count++;
      at = history.recordsEnd;
    } while (model.window.reaches(at + WalRecord.HEADER_BYTES)
        && LittleEndian.getLong(data, at + WalRecord.PREVIOUS) == model.lastLsn
        && isLength(WalRecord.length(data, at))
        && isRecord(at));
    outline.putVarint(count);
  }

  private void encodeRecord(int at) {
    int length = WalRecord.length(rows.data, at);
    RecordClass type = model.transactions.encode(at, model.makeRoom() ? 0 : found);
    model.codeLead(type, at);
    model.advance(length);
    if (type.compact == null) {
      model.codeBody(type, at, length);
    }
    history.add(type, at, length);
    if (!model.window.reaches(at + length) || !hasRightCrc(at, length)) {
      repair(at + WalRecord.CRC, Integer.BYTES);
    }
    repairPadding(at);
  }

  private boolean hasRightCrc(int at, int length) {
    return WalRecord.checksum(crc, rows.data, at, length)
        == LittleEndian.getInt(rows.data, at + WalRecord.CRC);
  }

  private void repairPadding(int at) {
    int length = WalRecord.length(rows.data, at);
    int count = Math.min(WalRecord.align(length), model.window.to - at) - length;
    if (count > 0 && LittleEndian.getLong(rows.data, at + length) << (-count * Byte.SIZE) != 0) {
      repair(at + length, count);
    }
  }

  private void repair(int at, int count) {
    repairs.put(count);
    repairs.putSignedVarint(at - lastRepairAt);
    repairs.put(rows.data, at, count);
    lastRepairAt = at;
  }

  long memoryBytes() {
    return repairs.memoryBytes();
  }
}
