package io.walpress.codec.wal.rows;

/**
 * Either direction of coding, so that a model is written once: each call reads its bytes from
 * {@link #data} when encoding, and puts them there when decoding. For one thread at a time.
 */
public abstract sealed class RowCoder permits RowEncoder, RowDecoder {
  /** The state begins with so many words that the model fills and any field may start from. */
  public static final int CONTEXT_WORDS = 16;

  /** The array must reach this far past the last row. Those bytes are left as they are. */
  public static final int SLACK_BYTES = 16;

  /** An event that begins with this byte is a new plan. Any other is a patch. */
  static final int NEW_PLAN = 0xFF;

  /** The context, of which word 0 stays 0, and then the tables' slots. */
  public final long[] state;

  public final Tables tables = new Tables();
  public final boolean decoding;

  /** Where rows lie. */
  public byte[] data = new byte[0];

  RowCoder(boolean decoding) {
    this.decoding = decoding;
    this.state = tables.state;
  }

  public void reset() {
    tables.reset();
  }

  public abstract void row(Table table, int at, int length);

  /**
   * Codes a row of eight bytes that lies nowhere, and returns it. Decoding ignores the argument.
   */
  public abstract long number(Table table, long value);

  /**
   * Codes {@code count} rows of one length, each in the words right below the one before. It comes
   * to the same as a call of {@link #row} for each, but is faster while only strides change them.
   */
  public final void rowsDownwards(Table table, int at, int length, int count) {
    int step = Words.covering(length) * Long.BYTES;
    while (count > 0) {
      Plan plan = table.plan;
      int done =
          count > 2 && plan.isOnlyStrides(length)
              ? strideDownwards(table, at, length, count - 1)
              : 0;
      row(table, at - done * step, length);
      at -= (done + 1) * step;
      count -= done + 1;
    }
  }

  /** Codes up to {@code count} such rows, a word of all at a time, and returns how many. */
  private int strideDownwards(Table table, int at, int length, int count) {
    int rows = Math.min(count, uneventfulRows(table));
    int step = Words.covering(length) * Long.BYTES;
    Stride next = table.plan.strides;
    for (int offset = 0; offset < length && rows > 0; offset += Long.BYTES) {
      int word = table.headWord + offset / Long.BYTES;
      Stride stride = Stride.NONE;
      if (next != null && next.word == word) {
        stride = next;
        next = next.next;
      }
      rows = column(at + offset, step, rows, state[word], stride, Words.lowBytes(length - offset));
    }
    if (rows > 0) {
      Stride.applyAll(table.plan.strides, state, rows);
      countRows(table, rows);
      table.lastAt = at - (rows - 1) * step;
      table.lastBytes = length;
    }
    return rows;
  }

  /** How many rows of the table may pass without an event or a sample. */
  abstract int uneventfulRows(Table table);

  abstract void countRows(Table table, int rows);

  /** Codes one word of rows that lie {@code step} apart. Returns how many follow the stride. */
  abstract int column(int at, int step, int rows, long value, Stride stride, long mask);

  /** Codes a row of a closed table that is given as words. Afterwards it is in the table's slot. */
  public abstract void words(Table table, long[] row);

  /** Codes bytes that no table models. */
  public abstract void loose(int at, int length);

  /** Has the table's next row coded against these known bytes instead of its last row. */
  public final void rebase(Table table, int at, int length) {
    Words.load(data, at, length, state, table.headWord, table.plan.headBytes, table.plan.footBytes);
    table.lastAt = at;
    table.lastBytes = length;
  }
}
