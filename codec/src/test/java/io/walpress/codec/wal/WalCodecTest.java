package io.walpress.codec.wal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.github.luben.zstd.Zstd;
import io.walpress.codec.Batch;
import io.walpress.codec.ByteReader;
import io.walpress.codec.Codec;
import io.walpress.codec.CodecContract;
import io.walpress.codec.DamagedException;
import io.walpress.codec.Decoder;
import io.walpress.codec.Encoder;
import io.walpress.frame.TestLogs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class WalCodecTest extends CodecContract {
  private static final List<byte[]> SAMPLES =
      Arrays.stream(WalSamples.values()).map(WalSamples::written).toList();

  @Override
  protected Codec codec() {
    return Spans.CODEC;
  }

  @Override
  protected byte[] typicalInput(Random random) {
    return SAMPLES.get(random.nextInt(SAMPLES.size())).clone();
  }

  @Property(seed = "11", tries = 200)
  void damagedWalComesBackExactlyFromAnyStartInAnyRunsAndFrames(@ForAll long seed) {
    Random random = new Random(seed);
    byte[] wal = typicalInput(random);
    for (int i = random.nextInt(4); i > 0; i--) {
      WalDamage.values()[random.nextInt(WalDamage.values().length)].apply(wal, random);
    }
    Spans.roundTrip(asRuns(wal, random, random.nextBoolean()), null);
  }

  /** Batches of addressed runs as an ingester writes them, which may repeat, skip and fork. */
  private static List<Batch> asRuns(byte[] wal, Random random, boolean jumps) {
    int longest = 1 << (6 + random.nextInt(12));
    int runsPerBatch = 1 << random.nextInt(6);
    int timeline = 1;
    List<Batch> batches = new ArrayList<>(List.of(new Batch()));
    for (int at = random.nextInt(wal.length / 2), sent = 0;
        at < wal.length && sent < wal.length; ) {
      int end = Math.min(wal.length, at + random.nextInt(longest));
      batches
          .get(batches.size() - 1)
          .add(new WalAddress(timeline, at).toKey(), List.of(), Arrays.copyOfRange(wal, at, end));
      sent += end - at;
      at = end;
      if (jumps && random.nextInt(40) == 0) {
        at = random.nextInt(wal.length);
        timeline += random.nextInt(2);
      }
      if (random.nextInt(runsPerBatch) == 0) {
        batches.add(new Batch());
      }
    }
    return batches.stream().filter(batch -> batch.count() > 0).toList();
  }

  @Property(seed = "12", tries = 20)
  void damagedFramesEndSoonAndLeaveTheDecoderUsable(@ForAll long seed) {
    Random random = new Random(seed);
    List<Batch> batches =
        Spans.cut(typicalInput(random), () -> 1 + random.nextInt(1 << (8 + random.nextInt(10))));
    List<byte[]> frames = Spans.encode(batches, null);
    try (Decoder decoder = codec().newDecoder()) {
      for (int i = 0; i < 50; i++) {
        int victim = random.nextInt(frames.size());
        Spans.assertDecodes(decoder, frames.subList(0, victim), batches, null);
        byte[] frame = frames.get(victim).clone();
        for (int flips = random.nextInt(3); flips >= 0; flips--) {
          frame[random.nextInt(frame.length)] = (byte) random.nextInt();
        }
        Throwable thrown =
            catchThrowable(() ->
                decoder.decode(new ByteReader(frame), 1, batches.get(victim).bytes(), new Batch()));
        assertThat(thrown == null || thrown instanceof RuntimeException).as("%s", thrown).isTrue();
        assertThat(decoder.memoryBytes()).isLessThan(32 << 20);
      }
    }
  }

  @Property(seed = "13", tries = 200)
  void damagedDictionaryLoadsOrIsCalledDamaged(@ForAll long seed) {
    Random random = new Random(seed);
    byte[] trained =
        codec()
            .train(Spans.cut(Arrays.copyOf(typicalInput(random), 100_000), () -> 1 << 16), 8 << 10);
    trained[random.nextInt(trained.length / 2)] = (byte) random.nextInt();
    Throwable thrown = catchThrowable(() -> codec().load(trained));
    assertThat(thrown == null || thrown instanceof DamagedException).as("%s", thrown).isTrue();
  }

  @Example
  void isFarSmallerThanZstdAlsoInSmallFrames() {
    for (byte[] wal : SAMPLES) {
      int zstd = Zstd.compress(wal, 3).length;
      assertThat(Spans.roundTrip(wal, 1 << 20)).isLessThan(zstd / 2);
      assertThat(Spans.roundTrip(wal, 4 << 10)).isLessThan(zstd * 6 / 10);
    }
  }

  @Example
  void findsItsFootingAgainAfterNoise() {
    byte[] wal = SAMPLES.get(0).clone();
    int clean = Spans.roundTrip(wal, 1 << 20);
    byte[] noise = new byte[1001];
    new Random(1).nextBytes(noise);
    System.arraycopy(noise, 0, wal, 20 * WalPage.BYTES - 500, noise.length);
    assertThat(Spans.roundTrip(wal, 1 << 20)).isLessThan(clean + 2 * noise.length);
  }

  @Example
  void expectedKeysCostNextToNothing() {
    byte[] wal = SAMPLES.get(0);
    List<Batch> keyed = new ArrayList<>();
    for (int at = 0; at < wal.length; at += 512) {
      Batch batch = new Batch();
      batch.add(
          new WalAddress(7, 0x1_0000_0000L + at).toKey(),
          List.of(),
          Arrays.copyOfRange(wal, at, at + 512));
      keyed.add(batch);
    }
    assertThat(Spans.roundTrip(keyed, null)).isLessThan(Spans.roundTrip(wal, 512) + 100);
  }

  @Example
  void usedEncoderWritesWhatANewOneDoes() {
    List<Batch> batches = Spans.cut(SAMPLES.get(0), () -> 10_000);
    try (Encoder used = codec().newEncoder()) {
      Spans.encode(used, Spans.cut(SAMPLES.get(1), () -> 7777), null);
      assertThat(Spans.encode(used, batches, null))
          .containsExactlyElementsOf(Spans.encode(batches, null));
    }
  }

  @Example
  void recognizesWalAtAnyAlignmentAndNothingElse() {
    Random random = new Random(2);
    for (int from = 0; from < 2 * WalPage.BYTES; from += 1 + random.nextInt(50)) {
      Batch batch = new Batch();
      batch.addValue(SAMPLES.get(1), from, WalPage.BYTES + WalPage.LONG_HEADER_BYTES);
      assertThat(codec().recognizes(batch)).as("from %d", from).isTrue();
    }
    Batch addressed = new Batch();
    addressed.add(new WalAddress(1, 80).toKey(), List.of(), new byte[3]);
    assertThat(codec().recognizes(addressed)).isTrue();
    byte[] noise = new byte[1 << 20];
    random.nextBytes(noise);
    for (byte[] other :
        List.of(noise, new byte[1 << 16], new byte[1], TestLogs.lines(random, 100_000))) {
      assertThat(codec().recognizes(Spans.cut(other, () -> other.length).get(0))).isFalse();
    }
  }
}
