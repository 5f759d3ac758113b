package io.walpress.codec.wal.rows;

import io.walpress.codec.LittleEndian;

/**
 * Either direction of coding, so that a model is written once: each call reads its bytes from
 * {@link #data} when encoding, and puts them there when decoding. For one thread at a time.
 */
public abstract sealed class RowCoder permits RowEncoder, RowDecoder {
  /** The state begins with so many words that the model fills and any field may start from. */
  public static final int CONTEXT_WORDS = 18;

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

  /** Codes bytes that no table models. */
  public abstract void loose(int at, int length);

  /** Has the table's next row coded against these known bytes instead of its last row. */
  public final void rebase(Table table, int at, int length) {
    Plan plan = table.plan;
    int head = Math.min(plan.headBytes, length);
    for (int i = 0; i < head; i += Long.BYTES) {
      state[table.headWord + i / Long.BYTES] =
          LittleEndian.getLong(data, at + i) & Words.lowBytes(length - i);
    }
    for (int i = Long.BYTES; i <= Math.min(plan.footBytes, length); i += Long.BYTES) {
      state[table.headWord - i / Long.BYTES] = LittleEndian.getLong(data, at + length - i);
    }
    table.lastAt = at;
    table.lastBytes = length;
  }
}
