package io.walpress.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.walpress.frame.Contexts;
import io.walpress.frame.Dictionary;
import io.walpress.frame.Frame;
import io.walpress.frame.LogRecord;
import io.walpress.frame.Settings;
import io.walpress.frame.SpanFollower;
import io.walpress.frame.TestLogs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.ShrinkingMode;

/** What every codec must do, through the frame layer. A codec's test class extends this. */
@PropertyDefaults(tries = 40, shrinking = ShrinkingMode.OFF)
public abstract class CodecContract {
  /** A registered codec. */
  protected abstract Codec codec();

  /** At least 200 KB of what the codec is made for. */
  protected byte[] typicalInput(Random random) {
    return TestLogs.lines(random, 200_000);
  }

  @Property(seed = "1")
  public void anyRecordsComeBackExactlyInAnyFrames(@ForAll long seed) {
    Random random = new Random(seed);
    List<LogRecord> records = TestLogs.records(random, random.nextInt(400), typicalInput(random));
    List<byte[]> frames = TestLogs.write(records, anySettings(random), null, random);
    assertThat(TestLogs.read(frames, null, 0)).isEqualTo(records);
  }

  @Property(seed = "2")
  public void typicalInputWithDamageComesBackExactlyInAnyCuts(@ForAll long seed) {
    Random random = new Random(seed);
    byte[] input = typicalInput(random).clone();
    for (int i = random.nextInt(20); i > 0; i--) {
      input[random.nextInt(input.length)] = (byte) random.nextInt();
    }
    List<LogRecord> records = cut(input, random, 1 << (6 + random.nextInt(11)));
    List<byte[]> frames = TestLogs.write(records, anySettings(random), null, random);
    assertThat(TestLogs.read(frames, null, 0)).isEqualTo(records);
  }

  @Property(seed = "3", tries = 10)
  public void seekAfterEarlyStopOrErrorMatchesFullReplay(@ForAll long seed) {
    Random random = new Random(seed);
    List<LogRecord> records = cut(typicalInput(random), random, 2000);
    List<byte[]> frames = TestLogs.write(records, settings(32 << 10, 4 << 10), null, random);
    try (Contexts contexts = new Contexts();
        SpanFollower follower = TestLogs.follower(contexts, null)) {
      for (int i = 0; i < 8; i++) {
        TestLogs.read(follower, frames, random.nextInt(records.size()), 1, new ArrayList<>());
        if (random.nextBoolean()) {
          List<byte[]> damaged = flipOneBit(frames, random.nextInt(frames.size()), random);
          assertThatThrownBy(() -> TestLogs.read(follower, damaged, 0, 1 << 30, new ArrayList<>()))
              .isInstanceOf(DamagedException.class);
        }
        int offset = random.nextInt(records.size());
        List<LogRecord> read = new ArrayList<>();
        TestLogs.read(follower, frames, offset, Integer.MAX_VALUE, read);
        assertThat(read).isEqualTo(TestLogs.from(records, offset));
      }
    }
  }

  @Property(seed = "4", tries = 10)
  public void flippedBitOrTruncationNamesTheFrameAndGivesNoOtherBytes(@ForAll long seed) {
    Random random = new Random(seed);
    List<LogRecord> records = cut(Arrays.copyOf(typicalInput(random), 40_000), random, 1000);
    List<byte[]> frames = TestLogs.write(records, settings(32 << 10, 8 << 10), null, random);
    try (Contexts contexts = new Contexts();
        SpanFollower follower = TestLogs.follower(contexts, null)) {
      for (int i = 0; i < 100; i++) {
        int victim = random.nextInt(frames.size());
        List<byte[]> damaged = flipOneBit(frames, victim, random);
        if (i % 4 == 0) {
          byte[] frame = frames.get(victim);
          damaged.set(victim, Arrays.copyOf(frame, random.nextInt(frame.length)));
        }
        List<LogRecord> read = new ArrayList<>();
        assertThatThrownBy(() -> TestLogs.read(follower, damaged, 0, Integer.MAX_VALUE, read))
            .isInstanceOf(DamagedException.class)
            .hasMessageContaining("the frame at position " + victim + " ");
        assertThat(read).isEqualTo(records.subList(0, read.size()));
      }
    }
  }

  @Example
  public void randomBytesGrowByLessThanAThousandth() {
    Random random = new Random(5);
    byte[] input = new byte[16 << 20];
    random.nextBytes(input);
    List<LogRecord> records = cut(input, random, 256 << 10);
    List<byte[]> frames = TestLogs.write(records, settings(4 << 20, 1 << 20), null, null);
    assertThat(size(frames)).isLessThan(input.length + input.length / 1000);
    assertThat(TestLogs.read(frames, null, 0)).isEqualTo(records);
  }

  @Example
  public void laterFramesGainFromEarlierOnes() {
    Random random = new Random(6);
    List<LogRecord> records = cut(typicalInput(random), random, 1000);
    long linked = size(TestLogs.write(records, settings(4 << 20, 2 << 10), null, null));
    long apart = size(TestLogs.write(records, settings(2 << 10, 2 << 10), null, null));
    assertThat(linked).isLessThan(apart * 9 / 10);
  }

  @Example
  public void dictionaryShrinksShortSpansAndIsNeededToReadThem() {
    Random random = new Random(7);
    List<LogRecord> records = cut(typicalInput(random), random, 1000);
    List<Batch> samples = new ArrayList<>();
    for (int i = 0; i < records.size(); i++) {
      if (i % 8 == 0) {
        samples.add(new Batch());
      }
      samples.get(samples.size() - 1).add(null, List.of(), records.get(i).value());
    }
    byte[] trained = codec().train(samples, 64 << 10);
    assertThat(trained.length).isBetween(1, 64 << 10);
    Dictionary dictionary = Dictionary.read(Dictionary.of(codec(), trained).toBytes());
    Settings settings = settings(4 << 10, 4 << 10);

    List<byte[]> frames = TestLogs.write(records, settings, dictionary, null);

    assertThat(size(frames)).isLessThan(size(TestLogs.write(records, settings, null, null)));
    assertThat(TestLogs.read(frames, dictionary, 0)).isEqualTo(records);
    assertThatThrownBy(() -> TestLogs.read(frames, null, 0))
        .hasMessageContaining("needs dictionary " + dictionary);
    List<LogRecord> other = TestLogs.records(random, 300, typicalInput(random));
    assertThat(TestLogs.read(TestLogs.write(other, settings, dictionary, random), dictionary, 0))
        .isEqualTo(other);
  }

  @Example
  public void noSamplesTrainNothing() {
    assertThat(codec().train(List.of(), 64 << 10)).isEmpty();
  }

  @Property(seed = "8", tries = 10)
  public void noFrameExceedsTheLimitItWasGiven(@ForAll long seed) {
    Random random = new Random(seed);
    int limit = 1000 + random.nextInt(8000);
    List<LogRecord> records = TestLogs.records(random, 400, typicalInput(random));
    Settings settings = settings(4 << 20, 1 << 20).withFramesBelow(limit);
    for (byte[] frame : TestLogs.write(records, settings, null, null)) {
      assertThat(Frame.parse(frame, 0).storedBytes()).isLessThanOrEqualTo(limit);
    }
  }

  private Settings settings(int boundaryBytes, int frameBytes) {
    return new Settings(codec().name(), boundaryBytes, frameBytes);
  }

  private Settings anySettings(Random random) {
    return settings(256 << random.nextInt(14), 256 << random.nextInt(12));
  }

  private static List<LogRecord> cut(byte[] input, Random random, int longest) {
    List<LogRecord> records = new ArrayList<>();
    for (int from = 0, to; from < input.length; from = to) {
      to = Math.min(input.length, from + 1 + random.nextInt(longest));
      byte[] value = Arrays.copyOfRange(input, from, to);
      records.add(
          new LogRecord(records.size(), 1000, LogRecord.TimeType.CREATE, null, List.of(), value));
    }
    return records;
  }

  private static List<byte[]> flipOneBit(List<byte[]> frames, int victim, Random random) {
    List<byte[]> damaged = new ArrayList<>(frames);
    byte[] frame = frames.get(victim).clone();
    int reach = random.nextBoolean() ? frame.length : Math.min(frame.length, 48);
    frame[random.nextInt(reach)] ^= (byte) (1 << random.nextInt(8));
    damaged.set(victim, frame);
    return damaged;
  }

  private static long size(List<byte[]> frames) {
    return frames.stream().mapToLong(frame -> frame.length).sum();
  }
}
