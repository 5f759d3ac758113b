package io.walpress.codec.wal;

import io.walpress.codec.Bytes;
import io.walpress.codec.wal.rows.RowCoder;
import java.util.Arrays;

/**
 * A span's recent bytes without their page headers, and the WAL records that the current frame has
 * of them. Encoder and decoder keep it alike. For one thread at a time.
 */
final class History {
  /** A frame that finds this much history drops it, but for an unfinished WAL record. */
  private static final int MAX_BYTES = 4 << 20;

  /** Headers may be read in full before it is known whether they are any. */
  private static final int SLACK_BYTES = 2 * RecordLayout.MAX_HEADER_BYTES;

  private final Bytes bytes = new Bytes();
  private final RowCoder rows;
  private final RecordModel model;
  private int[] starts = new int[64];
  private int count;

  /** Where the last WAL record and its padding end, which may be in a frame to come. */
  int recordsEnd;

  /** The id of the last WAL record's class. */
  private int lastClass;

  History(RowCoder rows, RecordModel model) {
    this.rows = rows;
    this.model = model;
  }

  void reset() {
    bytes.clear();
    count = 0;
    recordsEnd = 0;
  }

  /** Begins a frame of at most so many bytes, which belong at the position that it returns. */
  int beginFrame(int maxBytes) {
    int size = bytes.size();
    boolean unfinished = recordsEnd > size;
    starts[0] = unfinished ? starts[count - 1] : 0;
    count = unfinished ? 1 : 0;
    if (size >= MAX_BYTES) {
      int dropped = unfinished ? starts[0] : size - RecordLayout.MAX_HEADER_BYTES;
      System.arraycopy(bytes.array(), dropped, bytes.array(), 0, size - dropped);
      bytes.resize(size - dropped);
      starts[0] = 0;
      recordsEnd = Math.max(recordsEnd - dropped, 0);
      model.forgetPositions();
    }
    rows.data = bytes.reserve(maxBytes + SLACK_BYTES);
    return bytes.size();
  }

  /** Settles the frame's length, and codes what it has of a WAL record from the frame before. */
  void openWindow(int length) {
    model.window.from = bytes.size();
    model.window.to = bytes.size() + length;
    bytes.resize(model.window.to);
    // The encoder looks past the end here and there, and its choices should not be left to chance.
    Arrays.fill(rows.data, bytes.size(), bytes.size() + RowCoder.SLACK_BYTES, (byte) 0);
    if (count > 0 && model.classes.get(lastClass).compact == null) {
      model.codeBody(
          model.classes.get(lastClass), starts[0], WalRecord.length(rows.data, starts[0]));
    }
  }

  /**
   * Where the search for the frame's first new WAL record begins: its headers may have been cut.
   */
  int searchStart() {
    return Math.max(recordsEnd, model.window.from - RecordLayout.MAX_HEADER_BYTES);
  }

  void add(RecordClass type, int at, int length) {
    if (count == starts.length) {
      starts = Arrays.copyOf(starts, count * 2);
    }
    starts[count++] = at;
    recordsEnd = at + WalRecord.align(length);
    lastClass = type.id;
  }

  /** The number of WAL records that reach into the frame. */
  int recordCount() {
    return count;
  }

  int recordAt(int index) {
    return starts[index];
  }

  /** How much of a WAL record lies from {@code at} on, if it began before. Otherwise 0. */
  int remainingAt(int at) {
    int found = Arrays.binarySearch(starts, 0, count, at);
    if (found >= -1) {
      return 0;
    }
    int start = starts[-found - 2];
    return Math.max(start + WalRecord.length(rows.data, start) - at, 0);
  }

  long memoryBytes() {
    return bytes.memoryBytes() + (long) starts.length * Integer.BYTES;
  }
}
