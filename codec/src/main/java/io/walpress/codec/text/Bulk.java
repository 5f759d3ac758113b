package io.walpress.codec.text;

import io.walpress.codec.Batch;
import io.walpress.codec.ByteReader;
import io.walpress.codec.Bytes;
import io.walpress.codec.Codec;
import io.walpress.codec.Column;
import io.walpress.codec.Decoder;
import io.walpress.codec.Encoder;
import io.walpress.codec.zstd.ZstdCodec;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of a batch that the model leaves to the zstd codec, as the one value of a batch of its
 * own. They are stored as their size and, unless that is 0, their coded size and coded form. Most
 * spans have none, and then hold no native memory.
 */
final class Bulk implements AutoCloseable {
  private static final Codec ZSTD = new ZstdCodec(3);

  private final Batch batch = new Batch();
  private final Bytes coded = new Bytes();
  private @Nullable Encoder encoder;
  private @Nullable Decoder decoder;
  private boolean begun;

  /** Where an encoder gathers them. */
  Bytes bytes() {
    return batch.values().data();
  }

  void reset() {
    batch.clear();
    begun = false;
  }

  void write(Bytes out) {
    out.putVarint(bytes().size());
    if (bytes().size() == 0) {
      return;
    }
    if (encoder == null) {
      encoder = ZSTD.newEncoder();
    }
    if (!begun) {
      encoder.reset(null);
      begun = true;
    }
    batch.keys().addLength(Column.NULL);
    batch.headers().addLength(Column.NULL);
    batch.values().addLength(bytes().size());
    coded.clear();
    encoder.encode(batch, coded);
    out.putVarint(coded.size());
    out.put(coded);
    batch.clear();
  }

  ByteReader read(ByteReader in, int maxBytes) {
    batch.clear();
    int size = in.getCount(maxBytes);
    if (size > 0) {
      if (decoder == null) {
        decoder = ZSTD.newDecoder();
      }
      if (!begun) {
        decoder.reset(null);
        begun = true;
      }
      int from = in.take(in.getCount(in.remaining()));
      decoder.decode(new ByteReader(in.array(), from, in.position()), 1, size, batch);
    }
    return new ByteReader(bytes().array(), 0, bytes().size());
  }

  long memoryBytes() {
    return batch.memoryBytes()
        + coded.memoryBytes()
        + (encoder == null ? 0 : encoder.memoryBytes())
        + (decoder == null ? 0 : decoder.memoryBytes());
  }

  @Override
  public void close() {
    if (encoder != null) {
      encoder.close();
    }
    if (decoder != null) {
      decoder.close();
    }
  }
}
