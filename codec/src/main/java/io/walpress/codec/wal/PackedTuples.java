package io.walpress.codec.wal;

import io.walpress.codec.DamagedException;
import io.walpress.codec.LittleEndian;
import io.walpress.codec.wal.rows.RowCoder;
import io.walpress.codec.wal.rows.Table;
import io.walpress.codec.wal.rows.Tables;
import java.util.Arrays;

/**
 * Codes block data that is one tuple after another: heap tuples in a multi-insert, index tuples in
 * a split. For one thread at a time.
 *
 * <p>Each is announced by a number: its length, and from bit 16 on the byte of padding before it. A
 * length of 0 leaves the rest loose.
 */
final class PackedTuples {
  private static final int HEAP_HEADER_BYTES = 7;
  private static final int INDEX_HEADER_BYTES = 8;
  private static final int INDEX_INFO = 6;
  private static final int INDEX_LENGTH_MASK = 0x1FFF;

  private final RowCoder rows;
  private final Tables tables;
  private final Window window;

  /**
   * The server builds each multi-insert over the one before, and does not clear the padding. This
   * mirrors its buffer, and so predicts those bytes.
   */
  private final byte[] serverBuffer = new byte[DataPage.BYTES];

  private int skips;

  PackedTuples(RowCoder rows, Window window) {
    this.rows = rows;
    this.tables = rows.tables;
    this.window = window;
  }

  void reset() {
    skips = tables.reserve(1);
    Arrays.fill(serverBuffer, (byte) 0);
  }

  void codeIndex(Relation relation, int at, int length) {
    code(relation, false, at, at + length, 0);
  }

  void codeHeap(Relation relation, int at, int length, int mainBytes) {
    code(relation, true, at, at + length, mainBytes - at);
    if (window.reaches(at + length) && mainBytes + length <= serverBuffer.length) {
      System.arraycopy(rows.data, at, serverBuffer, mainBytes, length);
    }
  }

  private void code(Relation relation, boolean heap, int start, int end, int toBuffer) {
    if (start >= window.to || end <= window.from) {
      return;
    }

    Table lengths = tables.numbers(relation.tupleLengths);
    int limit = Math.min(end, window.to);
    int at = start < window.from ? skipKnown(start, limit, heap) : start;
    while (at < limit) {
      int padding = heap ? (at - start) % 2 : 0;
      rows.state[Context.ITEM] = padding * (serverBuffer[(at + toBuffer) % DataPage.BYTES] & 0xFFL);
      long announced = rows.number(lengths, rows.decoding ? 0 : announce(at, padding, limit, heap));
      int length = (int) announced & 0xFFFF;
      if (length == 0 || length > limit - at - padding) {
        break;
      }
      rows.data[at] = padding == 0 ? rows.data[at] : (byte) (announced >>> Short.SIZE);
      at += padding;
      rows.state[Context.ITEM] = length - (long) HEAP_HEADER_BYTES;
      rows.row(
          heap
              ? tables.varying(relation.multiInserted)
              : tables.byLength(relation.indexTuples, length),
          at,
          length);
      at += length;
    }
    window.loose(at, end);
  }

  /** Steps over the tuples that earlier frames began, and returns where the next one is. */
  private int skipKnown(int start, int limit, boolean heap) {
    int at = start;
    while (!rows.decoding && at < window.from) {
      int padding = heap ? (at - start) % 2 : 0;
      int length = lengthAt(at + padding, limit, heap);
      at = length == 0 ? limit : at + padding + length;
    }
    long skip = rows.number(tables.symbols(skips), at - window.from);
    if (skip < 0 || skip > limit - window.from) {
      throw new DamagedException("a tuple begins outside its WAL record");
    }
    window.loose(start, window.from + (int) skip);
    return window.from + (int) skip;
  }

  private long announce(int at, int padding, int limit, boolean heap) {
    return lengthAt(at + padding, limit, heap) | (padding * (rows.data[at] & 0xFFL)) << Short.SIZE;
  }

  /** The length of the tuple at {@code at}, or 0 if there is none that ends by {@code limit}. */
  private int lengthAt(int at, int limit, boolean heap) {
    int length =
        heap
            ? HEAP_HEADER_BYTES + LittleEndian.getShort(rows.data, at)
            : LittleEndian.getShort(rows.data, at + INDEX_INFO) & INDEX_LENGTH_MASK;
    int shortest = heap ? HEAP_HEADER_BYTES : INDEX_HEADER_BYTES;
    return length >= shortest && length <= Math.min(limit - at, DataPage.BYTES) ? length : 0;
  }
}
