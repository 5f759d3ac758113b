package io.walpress.codec.lz4;

import io.walpress.codec.Batch;
import io.walpress.codec.Codec;
import io.walpress.codec.DamagedException;
import io.walpress.codec.Decoder;
import io.walpress.codec.Encoder;
import io.walpress.codec.zstd.ZstdTraining;
import java.util.List;

/**
 * Each batch's plain form as LZ4 blocks, each behind its stored length as a varint. A block may
 * refer to the 64 KiB before it, in earlier blocks and batches and at last in the dictionary.
 *
 * <p>This class leaves the native library alone, so it is loaded only once a span needs it.
 */
public final class Lz4Codec implements Codec {
  /** A dictionary: the bytes that count as coming just before the span. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared by content.
  record History(byte[] bytes) implements StartingState {}

  @Override
  public int id() {
    return 2;
  }

  @Override
  public String name() {
    return "lz4";
  }

  @Override
  public Encoder newEncoder() {
    return new Lz4Encoder();
  }

  @Override
  public Decoder newDecoder() {
    return new Lz4Decoder();
  }

  @Override
  public byte[] train(List<Batch> samples, int maxBytes) {
    return ZstdTraining.train(samples, Math.min(maxBytes, Window.HISTORY_BYTES));
  }

  @Override
  public StartingState load(byte[] trained) {
    if (trained.length > Window.HISTORY_BYTES) {
      throw new DamagedException("it is too long for an lz4 dictionary");
    }
    return new History(trained);
  }
}
