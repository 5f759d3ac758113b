package io.walpress.codec.wal;

import io.walpress.codec.Batch;
import io.walpress.codec.ByteReader;
import io.walpress.codec.Bytes;
import io.walpress.codec.Codec;
import io.walpress.codec.DamagedException;
import io.walpress.codec.wal.rows.RowDecoder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a span may start from: the classes, plans and last rows that samples left behind, and their
 * last loose bytes for zstd to refer to. Threads may share it.
 *
 * <p>Stored, it is the length of the model, the model, and then those bytes.
 */
final class WalDictionary implements Codec.StartingState {
  private static final int MAX_LOOSE_BYTES = 64 << 10;

  /** Fewer loose bytes than this are left out: zstd has no use for them. */
  private static final int MIN_LOOSE_BYTES = 64;

  private final byte[] model;
  private final Codec.@Nullable StartingState loose;

  WalDictionary(byte[] stored) {
    ByteReader in = new ByteReader(stored);
    model = in.getBytes(in.getCount(in.remaining()));
    loose = in.remaining() == 0 ? null : WalCodec.BYTES.load(in.getBytes(in.remaining()));
    try {
      start(this, new RecordModel(new RowDecoder()));
    } catch (IndexOutOfBoundsException e) {
      throw new DamagedException("it is no wal dictionary", e);
    }
  }

  /** Resets a model to the dictionary, if one is given. Returns what zstd should start from. */
  static Codec.@Nullable StartingState start(
      Codec.@Nullable StartingState start, RecordModel model) {
    model.reset();
    if (start instanceof WalDictionary dictionary) {
      model.restore(new ByteReader(dictionary.model));
      return dictionary.loose;
    }
    return null;
  }

  /** Learns from the samples, or from ever fewer of the newest until the result fits. */
  static byte[] train(List<Batch> samples, int maxBytes) {
    for (int used = samples.size(); used > 0; used /= 2) {
      byte[] trained = learn(samples.subList(samples.size() - used, samples.size()), maxBytes);
      if (trained.length <= maxBytes) {
        return trained;
      }
    }
    return new byte[0];
  }

  private static byte[] learn(List<Batch> samples, int maxBytes) {
    Bytes model = new Bytes();
    Bytes loose = new Bytes();
    try (WalEncoder encoder = new WalEncoder()) {
      encoder.reset(null);
      for (Batch sample : samples) {
        if (sample.count() > 0) {
          loose.put(encoder.model(sample));
        }
      }
      encoder.saveModel(model);
    }
    Bytes stored = new Bytes();
    stored.putVarint(model.size());
    stored.put(model);
    int looseBytes = Math.min(Math.min(loose.size(), MAX_LOOSE_BYTES), maxBytes - stored.size());
    if (looseBytes >= MIN_LOOSE_BYTES) {
      // The first byte keeps zstd from taking the content for a dictionary in its own format.
      stored.put(0);
      stored.put(loose.array(), loose.size() - looseBytes + 1, looseBytes - 1);
    }
    return stored.toArray();
  }
}
