package io.walpress.codec.zstd;

import com.github.luben.zstd.ZstdDictCompress;
import com.github.luben.zstd.ZstdDictDecompress;
import io.walpress.codec.Batch;
import io.walpress.codec.Codec;
import io.walpress.codec.DamagedException;
import io.walpress.codec.Decoder;
import io.walpress.codec.Encoder;
import java.util.List;

/**
 * A span as one Zstandard frame of its batches' plain form, flushed after each batch and never
 * ended. It has no magic number, checksum or dictionary id, since our frames carry their own.
 */
public final class ZstdCodec implements Codec {
  /** A default span, since zstd slows down once its window wraps. Decoders refuse more. */
  static final int WINDOW_LOG = 22;

  /** Native tables, which the collector frees once no context refers to them. */
  record Tables(ZstdDictCompress compress, ZstdDictDecompress decompress)
      implements StartingState {}

  private final int level;

  /** Levels up to 3 fit the memory that encoders report. Decoding is the same for all. */
  public ZstdCodec(int level) {
    this.level = level;
  }

  @Override
  public int id() {
    return 1;
  }

  @Override
  public String name() {
    return "zstd";
  }

  @Override
  public Encoder newEncoder() {
    return new ZstdEncoder(level);
  }

  @Override
  public Decoder newDecoder() {
    return new ZstdDecoder();
  }

  @Override
  public byte[] train(List<Batch> samples, int maxBytes) {
    return ZstdTraining.train(samples, maxBytes);
  }

  @Override
  public StartingState load(byte[] trained) {
    try {
      return new Tables(new ZstdDictCompress(trained, level), new ZstdDictDecompress(trained));
    } catch (IllegalStateException | IllegalArgumentException e) {
      throw new DamagedException("it is no zstd dictionary", e);
    }
  }
}
