package io.walpress.codec.text;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import io.walpress.codec.Batch;
import io.walpress.codec.ByteReader;
import io.walpress.codec.Bytes;
import io.walpress.codec.Codec;
import io.walpress.codec.DamagedException;
import java.util.List;

/**
 * The state of an encoder that has seen the samples, which a span starts from by copying it. Stored
 * as one Zstandard frame with a checksum. Threads may share it.
 */
final class TextDictionary implements Codec.StartingState {
  private static final int LEVEL = 9;

  /** Each span copies the state, so a larger one would cost more than its last samples add. */
  private static final int MAX_STATE_BYTES = 4 << 20;

  private final byte[] state;
  private final TextIndex textIndex;
  private final TextIndex wordIndex;

  private TextDictionary(byte[] state) {
    this.state = state;
    try (TextEncoder trial = new TextEncoder()) {
      ByteReader in = state();
      Model model = trial.restore(in);
      if (in.remaining() > 0 || model.slots.size() < Model.ROOTS) {
        throw new DamagedException("its parts do not add up");
      }
      textIndex = indexOf(model.texts);
      wordIndex = indexOf(model.words.spellings);
    }
  }

  private static TextIndex indexOf(Texts texts) {
    TextIndex index = new TextIndex(texts);
    index.addAll();
    return index;
  }

  static TextDictionary load(byte[] trained) {
    try {
      long size = Zstd.getFrameContentSize(trained);
      if (size <= 0 || size > MAX_STATE_BYTES) {
        throw new DamagedException("it has no valid size");
      }
      return new TextDictionary(Zstd.decompress(trained, (int) size));
    } catch (RuntimeException e) {
      throw new DamagedException("it is no text dictionary", e);
    }
  }

  /** Learns from as many of the latest samples as leave a state that fits. */
  static byte[] train(List<Batch> samples, int maxBytes) {
    long budget = samples.stream().mapToLong(Batch::bytes).sum();
    while (budget > 0) {
      byte[] state = stateAfter(Samples.latest(samples, budget));
      byte[] trained = compress(state);
      double excess =
          Math.max((double) state.length / MAX_STATE_BYTES, (double) trained.length / maxBytes);
      if (excess <= 1) {
        return trained;
      }
      budget = (long) (budget * 0.85 / excess);
    }
    return new byte[0];
  }

  private static byte[] stateAfter(List<Batch> samples) {
    Bytes out = new Bytes();
    try (TextEncoder encoder = new TextEncoder()) {
      encoder.reset(null);
      for (Batch sample : samples) {
        encoder.encode(sample, out);
        out.clear();
      }
      encoder.save(out);
    }
    return out.toArray();
  }

  private static byte[] compress(byte[] state) {
    try (ZstdCompressCtx context = new ZstdCompressCtx()) {
      return context.setLevel(LEVEL).setChecksum(true).compress(state);
    }
  }

  ByteReader state() {
    return new ByteReader(state);
  }

  TextIndex textIndex() {
    return textIndex;
  }

  TextIndex wordIndex() {
    return wordIndex;
  }
}
