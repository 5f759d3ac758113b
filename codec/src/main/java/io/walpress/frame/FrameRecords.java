package io.walpress.frame;

import io.walpress.codec.Batch;
import io.walpress.codec.ByteReader;
import io.walpress.codec.Column;
import io.walpress.codec.DamagedException;
import io.walpress.codec.Header;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Takes the records out of a span's decoded frames, and joins those that came in pieces. For one
 * thread at a time.
 */
final class FrameRecords {
  /** For keys, headers and values, the pieces of an unfinished record. */
  private final List<List<byte[]>> pieces =
      List.of(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());

  private long pieceBytes;

  /** Adds to {@code out} the frame's finished records from {@code fromOffset} on. */
  void take(FrameHeader header, Batch batch, Stamps stamps, long fromOffset, List<LogRecord> out) {
    int[] at = new int[pieces.size()];
    for (int i = 0; i < batch.count(); i++) {
      if (stamps.offset(i) >= fromOffset) {
        byte[] key = field(batch, 0, i, at, header.piece());
        byte[] headers = field(batch, 1, i, at, header.piece());
        byte[] value = field(batch, 2, i, at, header.piece());
        if (!header.piece()) {
          List<Header> list = headers == null ? List.of() : Header.readAll(new ByteReader(headers));
          out.add(
              new LogRecord(stamps.offset(i), stamps.time(i), stamps.type(i), key, list, value));
          pieceBytes = 0;
        }
      } else {
        for (int c = 0; c < at.length; c++) {
          at[c] += Math.max(0, batch.columns().get(c).length(i));
          pieces.get(c).clear();
        }
        pieceBytes = 0;
      }
    }
  }

  long memoryBytes() {
    return pieceBytes;
  }

  private byte @Nullable [] field(Batch batch, int c, int index, int[] at, boolean unfinished) {
    Column column = batch.columns().get(c);
    List<byte[]> earlier = pieces.get(c);
    int length = column.length(index);
    byte[] entry = null;
    if (length != Column.NULL) {
      entry = Arrays.copyOfRange(column.data().array(), at[c], at[c] + length);
      at[c] += length;
    }
    if (!unfinished && earlier.isEmpty()) {
      return entry;
    }
    if (entry != null) {
      earlier.add(entry);
      pieceBytes += length;
      if (pieceBytes > LogRecord.MAX_BYTES) {
        throw new DamagedException("the pieces of a record are above the limit");
      }
    }
    return unfinished ? null : join(earlier);
  }

  private static byte[] join(List<byte[]> parts) {
    byte[] whole = new byte[parts.stream().mapToInt(part -> part.length).sum()];
    int at = 0;
    for (byte[] part : parts) {
      System.arraycopy(part, 0, whole, at, part.length);
      at += part.length;
    }
    parts.clear();
    return whole;
  }
}
