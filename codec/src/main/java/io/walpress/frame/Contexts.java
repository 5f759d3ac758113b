package io.walpress.frame;

import io.walpress.codec.Batch;
import io.walpress.codec.Bytes;
import io.walpress.codec.Codec;
import io.walpress.codec.Decoder;
import io.walpress.codec.Encoder;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The encoders, decoders and buffers that one thread reuses from span to span. It keeps one spare
 * of each kind, and resets whatever it lends.
 */
public final class Contexts implements AutoCloseable {
  private final Map<Codec, Spare> encoders = new HashMap<>();
  private final Map<Codec, Decoder> decoders = new HashMap<>();
  private @Nullable Batch spareBatch;

  // Scratch space, each valid within one call of SpanEncoder or SpanDecoder.
  final Bytes coded = new Bytes();
  final Bytes rival = new Bytes();
  final Bytes front = new Bytes();
  final Bytes checked = new Bytes();

  private record Spare(Encoder encoder, Object series) {}

  Encoder encoder(Codec codec, SpanStart start) {
    Spare spare = encoders.remove(codec);
    Encoder encoder = spare == null ? codec.newEncoder() : spare.encoder;
    if (spare != null && spare.series.equals(start.series())) {
      encoder.resume(startOf(codec, start.dictionary()));
    } else {
      encoder.reset(startOf(codec, start.dictionary()));
    }
    return encoder;
  }

  Decoder decoder(Codec codec, @Nullable Dictionary dictionary) {
    Decoder spare = decoders.remove(codec);
    Decoder decoder = spare == null ? codec.newDecoder() : spare;
    decoder.reset(startOf(codec, dictionary));
    return decoder;
  }

  Batch batch() {
    Batch batch = spareBatch == null ? new Batch() : spareBatch;
    spareBatch = null;
    return batch;
  }

  void release(Codec codec, Encoder encoder, Object series) {
    Spare older = encoders.put(codec, new Spare(encoder, series));
    if (older != null) {
      older.encoder.close();
    }
  }

  void release(Codec codec, Decoder decoder) {
    if (decoders.putIfAbsent(codec, decoder) != null) {
      decoder.close();
    }
  }

  void release(Batch batch) {
    batch.clear();
    if (spareBatch == null || spareBatch.memoryBytes() < batch.memoryBytes()) {
      spareBatch = batch;
    }
  }

  /** The dictionary's state, if it has one for that codec. */
  static Codec.@Nullable StartingState startOf(Codec codec, @Nullable Dictionary dictionary) {
    return dictionary != null && dictionary.codec().equals(codec) ? dictionary.state() : null;
  }

  @Override
  public void close() {
    encoders.values().forEach(spare -> spare.encoder.close());
    decoders.values().forEach(Decoder::close);
    encoders.clear();
    decoders.clear();
  }
}
