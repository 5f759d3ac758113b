package io.walpress.codec.wal;

import io.walpress.codec.DamagedException;
import io.walpress.codec.LittleEndian;
import io.walpress.codec.wal.rows.RowCoder;
import io.walpress.codec.wal.rows.Tables;
import java.util.BitSet;

/**
 * Codes a {@link DataPage} as its header, its line pointers, its tuples in their order, and then
 * whatever else it holds. For one thread at a time.
 */
final class PageImages {
  // A page's form, which the encoder sends first.
  private static final int OPAQUE = 0;
  private static final int ZERO_PADDING = 1;
  private static final int STALE_PADDING = 2;

  private static final int WORD = WalRecord.ALIGNMENT;

  private final RowCoder rows;
  private final Tables tables;
  private final Window window;

  /** The words of the page that rows have covered. */
  private final BitSet covered = new BitSet(DataPage.BYTES / WORD);

  PageImages(RowCoder rows, Window window) {
    this.rows = rows;
    this.tables = rows.tables;
    this.window = window;
  }

  void code(Relation relation, int at, int length) {
    if (at >= window.to || at + length <= window.from) {
      return;
    }
    long form =
        rows.number(tables.symbols(relation.pageForms), rows.decoding ? 0 : formOf(at, length));
    if (form == OPAQUE) {
      window.loose(at, at + length);
      return;
    }
    window.row(
        tables.closed(relation.pageHeaders, DataPage.HEADER_BYTES), at, DataPage.HEADER_BYTES);
    if (!DataPage.isSound(rows.data, at, length)) {
      throw new DamagedException("a page image does not fit its header");
    }
    int pointers = pointersInReach(at);
    int known = Math.max(window.from - DataPage.pointerAt(at, 0), 0) / DataPage.POINTER_BYTES;
    LinePointers.code(rows, tables.numbers(relation.pointerRuns), at, known, pointers);
    // From here on a byte of the page is at origin + its offset, since the hole lies before it.
    int origin = at + length - DataPage.BYTES;
    covered.clear();
    codeTuples(relation, at, origin, pointers, form == STALE_PADDING);
    codeSpecial(relation, origin, DataPage.special(rows.data, at));
    codeRest(DataPage.pointerAt(at, pointers), origin, DataPage.upper(rows.data, at));
  }

  private int pointersInReach(int at) {
    int room = (window.to - DataPage.pointerAt(at, 0)) / DataPage.POINTER_BYTES;
    return Math.min(DataPage.pointerCount(rows.data, at), room);
  }

  private int formOf(int at, int length) {
    byte[] data = rows.data;
    if (length < DataPage.HEADER_BYTES
        || !window.reaches(at + DataPage.HEADER_BYTES)
        || !DataPage.isSound(data, at, length)) {
      return OPAQUE;
    }
    int upper = DataPage.upper(data, at);
    int special = DataPage.special(data, at);
    int origin = at + length - DataPage.BYTES;
    int tupleBytes = 0;
    long padding = 0;
    for (int i = 0, end = pointersInReach(at), count; i < end; i += count) {
      int pointer = DataPage.pointer(data, at, i);
      int tupleLength = DataPage.length(pointer);
      if (tupleLength > 0 && !DataPage.hasTuple(pointer, upper, special)) {
        return OPAQUE;
      }
      count = DataPage.runLength(data, at, i, end, upper);
      int lastWordAt = origin + DataPage.offset(pointer) + (tupleLength & -WORD);
      for (int k = 0; tupleLength % WORD != 0 && k < count; k++) {
        if (window.reaches(lastWordAt + WORD)) {
          padding |= LittleEndian.getLong(data, lastWordAt) >>> (tupleLength * Byte.SIZE);
        }
        lastWordAt -= WalRecord.align(tupleLength);
      }
      tupleBytes += tupleLength * count;
    }
    return tupleBytes > special - upper ? OPAQUE : padding == 0 ? ZERO_PADDING : STALE_PADDING;
  }

  private void codeTuples(
      Relation relation, int at, int origin, int pointers, boolean stalePadding) {
    byte[] data = rows.data;
    int upper = DataPage.upper(data, at);
    int special = DataPage.special(data, at);
    int room = special - upper;
    for (int i = 0, count; i < pointers; i += count) {
      int pointer = DataPage.pointer(data, at, i);
      int offset = DataPage.offset(pointer);
      int length = DataPage.length(pointer);
      int step = WalRecord.align(length);
      count = 1;
      if (!DataPage.hasTuple(pointer, upper, special) || !window.holds(origin + offset, step)) {
        continue;
      }
      if (!stalePadding) {
        count = DataPage.runLength(data, at, i, pointers, Math.max(upper, window.from - origin));
      }
      if ((room -= length * count) < 0) {
        throw new DamagedException("a page's tuples overlap");
      }
      int lowest = offset - (count - 1) * step;
      for (int end = offset + step; rows.decoding && length < step && end > lowest; end -= step) {
        LittleEndian.putLong(data, origin + end - WORD, 0);
      }
      rows.rowsDownwards(
          special == DataPage.BYTES
              ? tables.varying(relation.heapTuples)
              : tables.byLength(relation.indexTuples, length),
          origin + offset,
          length,
          count);
      if (stalePadding) {
        rows.loose(origin + offset + length, step - length);
      }
      covered.set(lowest / WORD, (offset + step) / WORD);
    }
  }

  private void codeSpecial(Relation relation, int origin, int special) {
    int length = DataPage.BYTES - special;
    if (length > 0 && window.holds(origin + special, length)) {
      rows.row(tables.byLength(relation.specials, length), origin + special, length);
      covered.set(special / WORD, DataPage.BYTES / WORD);
    }
  }

  /** Codes what lies between the line pointers and the tuples, and then the words not covered. */
  private void codeRest(int pointersEnd, int origin, int upper) {
    window.loose(pointersEnd, origin + upper);
    int pageWords = DataPage.BYTES / WORD;
    for (int word = covered.nextClearBit(upper / WORD); word < pageWords; ) {
      int next = covered.nextSetBit(word);
      int end = next < 0 ? pageWords : next;
      window.loose(origin + word * WORD, origin + end * WORD);
      word = covered.nextClearBit(end);
    }
  }
}
