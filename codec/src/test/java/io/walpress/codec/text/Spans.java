package io.walpress.codec.text;

import static org.assertj.core.api.Assertions.assertThat;

import io.walpress.codec.Batch;
import io.walpress.codec.ByteReader;
import io.walpress.codec.Bytes;
import io.walpress.codec.Codec;
import io.walpress.codec.Decoder;
import io.walpress.codec.Encoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** Codes spans without the frame layer, whose stored fallback would hide a codec's faults. */
final class Spans {
  static final Codec TEXT = new TextCodec();

  private Spans() {}

  static Batch of(byte[] value) {
    Batch batch = new Batch();
    batch.addValue(value, 0, value.length);
    return batch;
  }

  /** Batches of a few values each, cut anywhere. */
  static List<Batch> cut(byte[] input, Random random) {
    int longest = 1 << (3 + random.nextInt(15));
    List<Batch> batches = new ArrayList<>(List.of(new Batch()));
    for (int from = 0, to; ; from = to) {
      to = Math.min(input.length, from + random.nextInt(longest));
      batches.get(batches.size() - 1).addValue(input, from, to - from);
      if (to == input.length) {
        return batches;
      }
      if (random.nextInt(3) == 0) {
        batches.add(new Batch());
      }
    }
  }

  static List<byte[]> encode(Codec codec, List<Batch> batches, Codec.StartingState start) {
    List<byte[]> coded = new ArrayList<>();
    try (Encoder encoder = codec.newEncoder()) {
      encoder.reset(start);
      for (Batch batch : batches) {
        Bytes out = new Bytes();
        encoder.encode(batch, out);
        coded.add(out.toArray());
      }
    }
    return coded;
  }

  /** Asserts that the span comes back exactly, and returns its coded size. */
  static int roundTrip(List<Batch> batches, Codec.StartingState start) {
    List<byte[]> coded = encode(TEXT, batches, start);
    try (Decoder decoder = TEXT.newDecoder()) {
      decoder.reset(start);
      for (int i = 0; i < batches.size(); i++) {
        Batch batch = batches.get(i);
        Batch out = new Batch();
        decoder.decode(new ByteReader(coded.get(i)), batch.count(), batch.bytes(), out);
        assertThat(Arrays.mismatch(flatten(out), flatten(batch))).as("batch %d", i).isEqualTo(-1);
      }
    }
    return coded.stream().mapToInt(bytes -> bytes.length).sum();
  }

  static int roundTrip(Batch batch) {
    return roundTrip(List.of(batch), null);
  }

  static int roundTrip(byte[] value) {
    return roundTrip(of(value));
  }

  static byte[] flatten(Batch batch) {
    Bytes out = new Bytes();
    batch.columns().forEach(column -> out.put(column.data()));
    batch.writeLengths(out);
    return out.toArray();
  }
}
