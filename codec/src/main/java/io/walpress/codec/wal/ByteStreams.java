package io.walpress.codec.wal;

import io.walpress.codec.Batch;
import io.walpress.codec.ByteReader;
import io.walpress.codec.Bytes;
import io.walpress.codec.Column;
import io.walpress.codec.Decoder;
import io.walpress.codec.Encoder;

/**
 * Stores a frame's streams of bytes through the span's zstd stream: the length, and then the bytes
 * themselves if they are few, or else their coded length and their coded form.
 */
final class ByteStreams {
  /** Below this, zstd's block header would cost more than it saves. */
  private static final int MIN_CODED_BYTES = 32;

  private ByteStreams() {}

  /** Appends the bytes that were put in the values of an otherwise empty batch, and clears it. */
  static void write(Batch stream, Encoder zstd, Bytes scratch, Bytes out) {
    Bytes bytes = stream.values().data();
    out.putVarint(bytes.size());
    if (bytes.size() < MIN_CODED_BYTES) {
      out.put(bytes);
    } else {
      stream.keys().addLength(Column.NULL);
      stream.headers().addLength(Column.NULL);
      stream.values().addLength(bytes.size());
      scratch.clear();
      zstd.encode(stream, scratch);
      out.putVarint(scratch.size());
      out.put(scratch);
    }
    stream.clear();
  }

  /** Reads a stream of at most {@code maxBytes}, which stays valid until {@code room} is reused. */
  static ByteReader read(ByteReader in, int maxBytes, Decoder zstd, Batch room) {
    int length = in.getCount(maxBytes);
    if (length < MIN_CODED_BYTES) {
      return slice(in, length);
    }
    room.clear();
    zstd.decode(slice(in, in.getCount(in.remaining())), 1, length, room);
    return new ByteReader(room.values().data().array(), 0, room.values().data().size());
  }

  /** Takes the next bytes of {@code in} as a reader of their own. */
  static ByteReader slice(ByteReader in, int length) {
    int from = in.take(length);
    return new ByteReader(in.array(), from, from + length);
  }
}
