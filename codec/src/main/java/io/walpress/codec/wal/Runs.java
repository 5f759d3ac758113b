package io.walpress.codec.wal;

import io.walpress.codec.Batch;
import io.walpress.codec.ByteReader;
import io.walpress.codec.Bytes;
import io.walpress.codec.Column;

/**
 * Codes all of a batch but the bytes of its values: their lengths, the keys and the headers. For
 * one thread at a time.
 *
 * <p>A key of a {@link WalAddress}'s length is expected to be the last such key, with its LSN moved
 * on by the length of that record's value.
 */
final class Runs {
  // The batch's shape. In the first two, no record has headers or a null value.
  private static final int NO_KEYS = 0;
  private static final int EXPECTED_KEYS = 1;
  private static final int ANYTHING = 2;

  private static final int KEY_BYTES = WalAddress.KEY_BYTES;

  private final byte[] expected = new byte[KEY_BYTES];
  private final Bytes keys = new Bytes();

  void reset() {
    System.arraycopy(new WalAddress(1, 0).toKey(), 0, expected, 0, KEY_BYTES);
  }

  void encode(Batch batch, Bytes outline) {
    keys.clear();
    keys.put(batch.keys().data());
    xorWithExpected(batch, keys.array(), false);
    int shape = shapeOf(batch);
    outline.put(shape);
    if (shape == ANYTHING) {
      batch.writeLengths(outline);
      outline.put(keys);
      outline.put(batch.headers().data());
    } else if (batch.count() > 1) {
      batch.values().writeLengths(outline);
    }
  }

  private int shapeOf(Batch batch) {
    int keyLength = batch.keys().length(0) == Column.NULL ? Column.NULL : KEY_BYTES;
    for (int i = 0; i < batch.count(); i++) {
      if (batch.keys().length(i) != keyLength
          || batch.headers().length(i) != Column.NULL
          || batch.values().length(i) == Column.NULL) {
        return ANYTHING;
      }
    }
    for (int i = 0; i < keys.size(); i++) {
      if (keys.array()[i] != 0) {
        return ANYTHING;
      }
    }
    return keyLength == Column.NULL ? NO_KEYS : EXPECTED_KEYS;
  }

  /** Fills in all of {@code out} but its values' bytes, and returns how many those are. */
  int decode(ByteReader outline, int records, int bytes, Batch out) {
    int shape = outline.getCount(ANYTHING);
    int valueBytes;
    if (shape == ANYTHING) {
      int keyBytes = out.keys().readLengths(outline, records, bytes);
      int headerBytes = out.headers().readLengths(outline, records, bytes - keyBytes);
      valueBytes = out.values().readLengths(outline, records, bytes - keyBytes - headerBytes);
      out.keys().data().put(outline.array(), outline.take(keyBytes), keyBytes);
      out.headers().data().put(outline.array(), outline.take(headerBytes), headerBytes);
    } else {
      byte[] key = shape == NO_KEYS ? null : new byte[KEY_BYTES];
      for (int i = 0; i < records; i++) {
        out.keys().add(key);
        out.headers().addLength(Column.NULL);
      }
      valueBytes = bytes - out.bytes();
      if (records == 1) {
        out.values().addLength(valueBytes);
      } else {
        valueBytes = out.values().readLengths(outline, records, valueBytes);
      }
    }
    xorWithExpected(out, out.keys().data().array(), true);
    return valueBytes;
  }

  /** Turns keys into their differences from the expected ones, or back. */
  private void xorWithExpected(Batch batch, byte[] array, boolean back) {
    for (int i = 0, at = 0; i < batch.count(); at += Math.max(batch.keys().length(i++), 0)) {
      if (batch.keys().length(i) == KEY_BYTES) {
        for (int k = 0; k < KEY_BYTES; k++) {
          byte given = array[at + k];
          array[at + k] ^= expected[k];
          expected[k] = back ? array[at + k] : given;
        }
        WalAddress.advance(expected, Math.max(batch.values().length(i), 0));
      }
    }
  }

  long memoryBytes() {
    return keys.memoryBytes();
  }
}
