package io.walpress.frame;

import io.walpress.codec.Batch;
import io.walpress.codec.ByteReader;
import io.walpress.codec.Column;
import io.walpress.codec.DamagedException;
import io.walpress.codec.Header;
import io.walpress.codec.wal.WalAddress;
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

  private final boolean outline;
  private long pieceBytes;

  /** Whether the record at hand began in an earlier frame, and whether its content is wanted. */
  private boolean continued;

  private boolean wanted;

  /** With {@code outline}, only runs of WAL keep their content. */
  FrameRecords(boolean outline) {
    this.outline = outline;
  }

  /** Adds to {@code out} the frame's finished records from {@code fromOffset} on. */
  void take(FrameHeader header, Batch batch, Stamps stamps, long fromOffset, List<LogRecord> out) {
    int[] at = new int[pieces.size()];
    for (int i = 0; i < batch.count(); i++) {
      boolean due = stamps.offset(i) >= fromOffset;
      if (!continued) {
        Column keys = batch.keys();
        wanted = !outline || WalAddress.ofKey(keys.data().array(), at[0], keys.length(i)) != null;
      }
      continued = header.piece();
      byte[] key = field(batch, 0, i, at, due && wanted);
      byte[] headers = field(batch, 1, i, at, due && wanted);
      byte[] value = field(batch, 2, i, at, due && wanted);
      if (!continued) {
        pieceBytes = 0;
        if (due) {
          List<Header> list = headers == null ? List.of() : Header.readAll(new ByteReader(headers));
          out.add(
              new LogRecord(stamps.offset(i), stamps.time(i), stamps.type(i), key, list, value));
        }
      }
    }
  }

  long memoryBytes() {
    return pieceBytes;
  }

  private byte @Nullable [] field(Batch batch, int c, int index, int[] at, boolean keep) {
    Column column = batch.columns().get(c);
    List<byte[]> earlier = pieces.get(c);
    int length = column.length(index);
    int from = at[c];
    at[c] += Math.max(0, length);
    if (!keep) {
      earlier.clear();
      return null;
    }
    byte[] entry =
        length == Column.NULL ? null : Arrays.copyOfRange(column.data().array(), from, at[c]);
    if (!continued && earlier.isEmpty()) {
      return entry;
    }
    if (entry != null) {
      earlier.add(entry);
      pieceBytes += length;
      if (pieceBytes > LogRecord.MAX_BYTES) {
        throw new DamagedException("the pieces of a record are above the limit");
      }
    }
    return continued ? null : join(earlier);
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
