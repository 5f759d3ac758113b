package io.walpress.fuzz;

import io.walpress.codec.Batch;
import io.walpress.codec.ByteReader;
import io.walpress.codec.Bytes;
import io.walpress.codec.Codec;
import java.util.ArrayList;
import java.util.List;

/**
 * A decoder with no checksum in front of it. It may throw, but not hang, exhaust the heap or the
 * stack, or get the next span wrong. An input is the flags of {@link Inputs}, then for each batch
 * its records, its bytes and its coded length as varints, and the coded bytes.
 */
final class DecodeTarget implements Target {
  private final EncodeTarget coder;
  private final List<Batch> sound;
  private final List<byte[]> soundBodies;

  DecodeTarget(Codec codec) {
    coder = new EncodeTarget(codec);
    sound = Inputs.batches(coder.seeds().get(0)).subList(0, 1);
    soundBodies = coder.encode(sound, null);
  }

  @Override
  public List<byte[]> seeds() {
    List<byte[]> seeds = new ArrayList<>();
    for (byte[] plain : coder.seeds()) {
      List<Batch> batches = Inputs.batches(plain);
      List<byte[]> bodies = coder.encode(batches, coder.start(plain));
      Bytes seed = new Bytes();
      seed.put(plain[0]);
      for (int i = 0; i < bodies.size(); i++) {
        seed.putVarint(batches.get(i).count());
        seed.putVarint(batches.get(i).bytes());
        seed.putVarint(bodies.get(i).length);
        seed.put(bodies.get(i));
      }
      seeds.add(seed.toArray());
    }
    return seeds;
  }

  @Override
  public boolean run(byte[] input) {
    boolean accepted = decode(input);
    coder.checkDecodes(soundBodies, sound, null);
    return accepted;
  }

  private boolean decode(byte[] input) {
    coder.decoder.reset(coder.start(input));
    ByteReader in = new ByteReader(input);
    try {
      in.get();
      while (in.remaining() > 0) {
        int records = Math.max(1, in.getCount(Batch.MAX_RECORDS));
        int bytes = in.getCount(Batch.MAX_BYTES);
        byte[] body = in.getBytes(Math.min(in.getCount(Integer.MAX_VALUE), in.remaining()));
        coder.decoder.decode(new ByteReader(body), records, bytes, new Batch());
      }
      return true;
    } catch (RuntimeException reportedAsDamage) {
      return false;
    }
  }
}
