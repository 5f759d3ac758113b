package io.walpress.codec.wal;

import static org.assertj.core.api.Assertions.assertThat;

import io.walpress.codec.Batch;
import io.walpress.codec.ByteReader;
import io.walpress.codec.Bytes;
import io.walpress.codec.Codec;
import io.walpress.codec.Decoder;
import io.walpress.codec.Encoder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntSupplier;

/** Runs spans through the codec alone, without the frame layer and its fallback. */
final class Spans {
  static final Codec CODEC = new WalCodec();

  private Spans() {}

  /** Cuts bytes into batches of one value, as from a file. */
  static List<Batch> cut(byte[] bytes, IntSupplier lengths) {
    List<Batch> batches = new ArrayList<>();
    for (int at = 0, length; at < bytes.length; at += length) {
      length = Math.min(lengths.getAsInt(), bytes.length - at);
      Batch batch = new Batch();
      batch.addValue(bytes, at, length);
      batches.add(batch);
    }
    return batches;
  }

  static List<byte[]> encode(List<Batch> batches, Codec.StartingState start) {
    try (Encoder encoder = CODEC.newEncoder()) {
      return encode(encoder, batches, start);
    }
  }

  static List<byte[]> encode(Encoder encoder, List<Batch> batches, Codec.StartingState start) {
    encoder.reset(start);
    List<byte[]> frames = new ArrayList<>();
    for (Batch batch : batches) {
      Bytes out = new Bytes();
      encoder.encode(batch, out);
      frames.add(out.toArray());
    }
    return frames;
  }

  static void assertDecodes(
      Decoder decoder, List<byte[]> frames, List<Batch> batches, Codec.StartingState start) {
    decoder.reset(start);
    for (int i = 0; i < frames.size(); i++) {
      Batch expected = batches.get(i);
      Batch decoded = new Batch();
      decoder.decode(new ByteReader(frames.get(i)), expected.count(), expected.bytes(), decoded);
      assertThat(java.util.Arrays.mismatch(plain(decoded), plain(expected)))
          .as("the first wrong byte of frame %d", i)
          .isEqualTo(-1);
    }
  }

  /** Checks that the batches come back exactly, and returns their coded size. */
  static int roundTrip(List<Batch> batches, Codec.StartingState start) {
    List<byte[]> frames = encode(batches, start);
    try (Decoder decoder = CODEC.newDecoder()) {
      assertDecodes(decoder, frames, batches, start);
    }
    return frames.stream().mapToInt(frame -> frame.length).sum();
  }

  static int roundTrip(byte[] bytes, int frameBytes) {
    return roundTrip(cut(bytes, () -> frameBytes), null);
  }

  static byte[] plain(Batch batch) {
    Bytes plain = new Bytes();
    batch.columns().forEach(column -> plain.put(column.data()));
    batch.writeLengths(plain);
    return plain.toArray();
  }
}
