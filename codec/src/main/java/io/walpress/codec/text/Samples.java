package io.walpress.codec.text;

import io.walpress.codec.Batch;
import io.walpress.codec.Column;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Trims training samples to a size. */
final class Samples {
  private Samples() {}

  /** The last samples, the oldest of them cut short, that hold about this many bytes. */
  static List<Batch> latest(List<Batch> samples, long maxBytes) {
    List<Batch> latest = new ArrayList<>();
    long room = maxBytes;
    for (int i = samples.size() - 1; i >= 0 && room > 0; i--) {
      Batch sample = samples.get(i);
      latest.add(sample.bytes() <= room ? sample : tail(sample, sample.bytes() - room));
      room -= sample.bytes();
    }
    Collections.reverse(latest);
    return latest;
  }

  /** Drops that many bytes from the start, and the rest of the line where they end. */
  private static Batch tail(Batch sample, long dropped) {
    Batch tail = new Batch();
    int[] positions = new int[sample.columns().size()];
    long toDrop = dropped;
    for (int record = 0; record < sample.count(); record++) {
      long size = 0;
      for (Column column : sample.columns()) {
        size += Math.max(0, column.length(record));
      }
      for (int c = 0; c < positions.length; c++) {
        Column column = sample.columns().get(c);
        int from = positions[c];
        positions[c] += Math.max(0, column.length(record));
        if (toDrop < size) {
          int skipped = column == sample.values() ? (int) Math.max(0, toDrop) : 0;
          copy(column, record, from, skipped, tail.columns().get(c));
        }
      }
      toDrop -= size;
    }
    return tail;
  }

  private static void copy(Column column, int record, int from, int skipped, Column into) {
    if (column.length(record) == Column.NULL) {
      into.addLength(Column.NULL);
      return;
    }
    byte[] data = column.data().array();
    int to = from + column.length(record);
    int start = from;
    if (skipped > 0) {
      start = Math.min(to, Ascii.indexOf('\n', data, Math.min(to, from + skipped), to) + 1);
    }
    into.add(data, start, to - start);
  }
}
