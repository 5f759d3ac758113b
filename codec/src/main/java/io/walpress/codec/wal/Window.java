package io.walpress.codec.wal;

import io.walpress.codec.wal.rows.RowCoder;
import io.walpress.codec.wal.rows.Table;

/**
 * The bytes that are new in the current frame. A WAL record may reach past either end, and is still
 * modelled: what lies before the window is known, and what lies after it is left for the next
 * frame. For one thread at a time.
 */
final class Window {
  /**
   * A row that the last frame cut is coded again as a whole, unless more of it than this is known.
   */
  private static final int MAX_REPEATED_BYTES = 256;

  private final RowCoder rows;
  int from;
  int to;

  Window(RowCoder rows) {
    this.rows = rows;
  }

  boolean holds(int at, int length) {
    return at >= from && at + length <= to;
  }

  /** Whether both sides have these bytes once they were coded. */
  boolean reaches(int end) {
    return end <= to;
  }

  /** Codes a row if it ends in the window, and otherwise what the window has of it. */
  void row(Table table, int at, int length) {
    int end = at + length;
    if (end > from && end <= to && at >= from - MAX_REPEATED_BYTES) {
      rows.row(table, at, length);
    } else {
      loose(at, end);
    }
  }

  /** Codes what the window has of the bytes from {@code start} to {@code end}. */
  void loose(int start, int end) {
    int at = Math.max(start, from);
    int length = Math.min(end, to) - at;
    if (length > 0) {
      rows.loose(at, length);
    }
  }
}
