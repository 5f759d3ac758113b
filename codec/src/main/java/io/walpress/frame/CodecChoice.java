package io.walpress.frame;

import io.walpress.codec.Batch;
import io.walpress.codec.Bytes;
import io.walpress.codec.Codec;
import io.walpress.codec.Codecs;
import io.walpress.codec.Encoder;
import org.jspecify.annotations.Nullable;

/** A span's codec, and its encoder as it stands after the span's first batch. */
record CodecChoice(Codec codec, Encoder encoder, Object series) {
  /** A trial on less than this measures only how the codecs start. */
  private static final int MIN_TRIAL_BYTES = 32 << 10;

  /** The general codec sees this much first, and the whole batch only if it comes close. */
  private static final int SAMPLE_BYTES = 64 << 10;

  /** How far the sample's ratio may fall short of the whole batch's. */
  private static final double SAMPLE_MARGIN = 1.6;

  /** A sample misses repeats that lie far apart, so it is trusted only above this ratio. */
  private static final int SAMPLE_RATIO = 16;

  /**
   * Picks the codec, and leaves the coded batch in {@code contexts.coded}.
   *
   * @param fixed the codec that the user chose, or null for {@code auto}
   * @param wholeSpan whether no batch will follow, so that even a small trial is exact
   */
  static CodecChoice make(
      @Nullable Codec fixed, SpanStart from, Batch batch, boolean wholeSpan, Contexts contexts) {
    if (fixed != null) {
      return start(fixed, from, batch, contexts.coded, contexts);
    }
    Codec special = Codecs.recognizing(batch);
    Dictionary dictionary = from.dictionary();
    // A dictionary has proved itself on this log, so its codec is the one to beat.
    Codec general =
        dictionary != null && !dictionary.codec().equals(special)
            ? dictionary.codec()
            : Codecs.ZSTD;
    if (special == null) {
      return general.equals(Codecs.ZSTD)
          ? start(general, from, batch, contexts.coded, contexts)
          : trial(general, Codecs.ZSTD, from, batch, contexts);
    }
    if (special.isNeverMistaken() || (batch.bytes() < MIN_TRIAL_BYTES && !wholeSpan)) {
      return start(special, from, batch, contexts.coded, contexts);
    }
    return trial(special, general, from, batch, contexts);
  }

  private static CodecChoice trial(
      Codec favourite, Codec other, SpanStart from, Batch batch, Contexts contexts) {
    Bytes coded = contexts.coded;
    Bytes rival = contexts.rival;
    CodecChoice first = start(favourite, from, batch, coded, contexts);
    if (batch.values().data().size() > 2 * SAMPLE_BYTES
        && coded.size() < batch.bytes() / SAMPLE_RATIO) {
      Batch sample = new Batch();
      sample.addValue(batch.values().data().array(), 0, SAMPLE_BYTES);
      start(other, from, sample, rival, contexts).release(contexts);
      if (coded.size() * SAMPLE_MARGIN / batch.bytes() < (double) rival.size() / SAMPLE_BYTES) {
        return first;
      }
    }
    CodecChoice second = start(other, from, batch, rival, contexts);
    if (coded.size() <= rival.size()) {
      second.release(contexts);
      return first;
    }
    first.release(contexts);
    coded.clear();
    coded.put(rival);
    return second;
  }

  private static CodecChoice start(
      Codec codec, SpanStart from, Batch batch, Bytes out, Contexts contexts) {
    Encoder encoder = contexts.encoder(codec, from);
    out.clear();
    if (batch.count() > 0) {
      encoder.encode(batch, out);
    }
    return new CodecChoice(codec, encoder, from.series());
  }

  void release(Contexts contexts) {
    contexts.release(codec, encoder, series);
  }
}
