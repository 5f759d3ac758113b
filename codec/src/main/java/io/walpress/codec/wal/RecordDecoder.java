package io.walpress.codec.wal;

import io.walpress.codec.ByteReader;
import io.walpress.codec.DamagedException;
import io.walpress.codec.LittleEndian;
import io.walpress.codec.wal.rows.RowDecoder;
import java.util.zip.CRC32C;

/** Undoes {@link RecordEncoder}. For one thread at a time. */
final class RecordDecoder {
  private final RowDecoder rows;
  private final RecordModel model;
  private final History history;
  private final CRC32C crc = new CRC32C();

  RecordDecoder(RowDecoder rows, RecordModel model, History history) {
    this.rows = rows;
    this.model = model;
    this.history = history;
  }

  /** Fills the history's open window. */
  void decode(ByteReader outline) {
    Window window = model.window;
    int continued = history.recordCount();
    if (continued > 0) {
      clearPadding(history.recordAt(0), WalRecord.length(rows.data, history.recordAt(0)));
    }
    for (int coded = Math.max(history.recordsEnd, window.from);
        coded < window.to;
        coded = history.recordsEnd) {
      long at = coded + outline.getSignedVarint();
      if (at < history.searchStart() || at > window.to) {
        throw new DamagedException("a WAL record begins outside it");
      }
      window.loose(coded, (int) at);
      if (at == window.to) {
        break;
      }
      model.lastLsn += outline.getSignedVarint();
      decodeChain((int) at, outline.getCount(window.to));
    }
    addChecksums(continued);
    repair(outline);
  }

  private void decodeChain(int at, int count) {
    do {
      decodeRecord(at);
      at = history.recordsEnd;
    } while (--count > 0);
  }

  private void decodeRecord(int at) {
    byte[] data = rows.data;
    model.makeRoom();
    RecordClass type = model.transactions.decode(at);
    model.codeLead(type, at);
    long length = type.length(data, at);
    if (length > RecordModel.MAX_RECORD_BYTES || !model.window.reaches(at + type.leadBytes())) {
      throw new DamagedException("a WAL record is longer than it can be");
    }
    LittleEndian.putLong(
        data, at, Context.pair((int) length, type.hasXid ? model.transactions.xid() : 0));
    LittleEndian.putLong(data, at + WalRecord.PREVIOUS, model.lastLsn);
    LittleEndian.putInt(data, at + WalRecord.INFO, type.info);

    model.advance((int) length);
    if (type.compact == null) {
      model.codeBody(type, at, (int) length);
    }
    clearPadding(at, (int) length);
    history.add(type, at, (int) length);
  }

  private void clearPadding(int at, int length) {
    if (model.window.reaches(at + length)) {
      LittleEndian.putLong(rows.data, at + length, 0);
    }
  }

  /** A pass of its own, since reading bytes just written in other sizes would stall the CPU. */
  private void addChecksums(int first) {
    byte[] data = rows.data;
    for (int i = first; i < history.recordCount(); i++) {
      int at = history.recordAt(i);
      int length = WalRecord.length(data, at);
      if (model.window.reaches(at + length)) {
        LittleEndian.putInt(data, at + WalRecord.CRC, WalRecord.checksum(crc, data, at, length));
      }
    }
  }

  private void repair(ByteReader outline) {
    int at = model.window.from;
    for (int count; (count = outline.getCount(WalRecord.ALIGNMENT)) > 0; ) {
      at += (int) outline.getSignedVarint();
      System.arraycopy(outline.array(), outline.take(count), rows.data, at, count);
    }
  }
}
