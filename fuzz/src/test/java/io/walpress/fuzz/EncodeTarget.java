package io.walpress.fuzz;

import io.walpress.codec.Batch;
import io.walpress.codec.ByteReader;
import io.walpress.codec.Bytes;
import io.walpress.codec.Codec;
import io.walpress.codec.Decoder;
import io.walpress.codec.Encoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Any {@link Inputs} come back exactly, also in a span that follows, from an encoder and a decoder
 * that are used again.
 */
final class EncodeTarget implements Target {
  final Decoder decoder;

  private final Codec codec;
  private final Codec.StartingState trained;
  private final Encoder encoder;

  EncodeTarget(Codec codec) {
    this.codec = codec;
    this.trained = codec.load(Inputs.trained(codec, 16 << 10));
    this.encoder = codec.newEncoder();
    this.decoder = codec.newDecoder();
  }

  @Override
  public List<byte[]> seeds() {
    return Inputs.seeds(codec);
  }

  @Override
  public boolean run(byte[] input) {
    List<Batch> batches = Inputs.batches(input);
    checkDecodes(encode(batches, start(input)), batches, start(input));
    List<Batch> next = batches.subList(batches.size() / 2, batches.size());
    encoder.resume(null);
    checkDecodes(bodies(next), next, null);
    return true;
  }

  Codec.StartingState start(byte[] input) {
    return Inputs.wantsDictionary(input) ? trained : null;
  }

  List<byte[]> encode(List<Batch> batches, Codec.StartingState start) {
    encoder.reset(start);
    return bodies(batches);
  }

  private List<byte[]> bodies(List<Batch> batches) {
    List<byte[]> bodies = new ArrayList<>();
    for (Batch batch : batches) {
      Bytes body = new Bytes();
      encoder.encode(batch, body);
      bodies.add(body.toArray());
    }
    return bodies;
  }

  void checkDecodes(List<byte[]> bodies, List<Batch> batches, Codec.StartingState start) {
    decoder.reset(start);
    for (int i = 0; i < bodies.size(); i++) {
      Batch batch = batches.get(i);
      Batch decoded = new Batch();
      decoder.decode(new ByteReader(bodies.get(i)), batch.count(), batch.bytes(), decoded);
      if (!Arrays.equals(Inputs.plain(decoded), Inputs.plain(batch))) {
        throw new AssertionError("batch " + i + " came back changed");
      }
    }
  }
}
