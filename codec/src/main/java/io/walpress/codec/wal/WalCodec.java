package io.walpress.codec.wal;

import io.walpress.codec.Batch;
import io.walpress.codec.Bytes;
import io.walpress.codec.Codec;
import io.walpress.codec.Decoder;
import io.walpress.codec.Encoder;
import io.walpress.codec.zstd.ZstdCodec;
import java.util.List;

/**
 * The codec for PostgreSQL's write-ahead log, described in {@code docs/format-wal.md}. It drops
 * what can be recomputed, cuts WAL records into rows, and codes each against the last of its kind.
 */
public final class WalCodec implements Codec {
  /**
   * For this much input, spans reuse the plans of those before them, which is quicker and smaller.
   * Then plans are made anew, since a poor one that keeps its promise would stay for ever.
   */
  public static final int PLAN_LIFE_BYTES = 16 << 20;

  /** Takes the bytes that the model leaves. Level 3 is slower on them, and no smaller. */
  static final Codec BYTES = new ZstdCodec(2);

  @Override
  public int id() {
    return 3;
  }

  @Override
  public String name() {
    return "wal";
  }

  @Override
  public Encoder newEncoder() {
    return new WalEncoder();
  }

  @Override
  public Decoder newDecoder() {
    return new WalDecoder();
  }

  @Override
  public boolean recognizes(Batch batch) {
    if (batch.count() > 0
        && WalAddress.ofKey(batch.keys().data().array(), 0, batch.keys().length(0)) != null) {
      return true;
    }
    // A batch may begin in the zeros after a segment switch, so all of it is searched.
    Bytes values = batch.values().data();
    return PageHeaders.search(values.array(), 0, values.size()) < values.size();
  }

  @Override
  public boolean isNeverMistaken() {
    return true;
  }

  @Override
  public byte[] train(List<Batch> samples, int maxBytes) {
    return WalDictionary.train(samples, maxBytes);
  }

  @Override
  public StartingState load(byte[] trained) {
    return new WalDictionary(trained);
  }
}
