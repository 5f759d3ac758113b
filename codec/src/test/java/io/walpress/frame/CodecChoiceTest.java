package io.walpress.frame;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.Zstd;
import io.walpress.codec.Bytes;
import io.walpress.codec.Codecs;
import io.walpress.codec.wal.WalSamples;
import io.walpress.file.TestFiles;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * {@code auto} uses the codec that was made for the input, and costs next to nothing where none
 * was.
 */
class CodecChoiceTest {
  private static final int BYTES = 1_500_000;
  private static final List<String> WORDS = vocabulary();

  /** Input that no codec but zstd is for, record by record. */
  enum General {
    RANDOM(random -> noise(random, 300)),
    BASE64(random -> Base64.getEncoder().encode(noise(random, 57))),
    COMPRESSED(random -> Zstd.compress(TestLogs.lines(random, 4000))),
    PROSE(random -> words(random, 5 + random.nextInt(60)).getBytes(UTF_8)),
    AVRO(CodecChoiceTest::avro);

    @SuppressWarnings("ImmutableEnumChecker")
    private final Function<Random, byte[]> record;

    General(Function<Random, byte[]> record) {
      this.record = record;
    }
  }

  @ParameterizedTest
  @EnumSource
  void generalInputIsWithinTwoPercentOfZstd(General kind) {
    Random random = new Random(1);
    Bytes file = new Bytes();
    List<LogRecord> records = new ArrayList<>();
    while (file.size() < BYTES) {
      byte[] value = kind.record.apply(random);
      records.add(
          new LogRecord(records.size(), 1000, LogRecord.TimeType.CREATE, null, List.of(), value));
      file.put(value);
      file.put('\n');
    }
    for (int frameBytes : new int[] {1 << 20, 64 << 10, 4 << 10}) {
      Settings auto = new Settings("auto", 4 << 20, frameBytes);
      Settings zstd = new Settings("zstd", 4 << 20, frameBytes);
      assertThat((double) TestFiles.compress(file.toArray(), auto, null).length)
          .as("a file in frames of %d", frameBytes)
          .isLessThan(1.02 * TestFiles.compress(file.toArray(), zstd, null).length);
      assertThat(topicBytes(records, auto))
          .as("a topic in frames of %d", frameBytes)
          .isLessThan(1.02 * topicBytes(records, zstd));
    }
  }

  @Test
  void wideLinesThatRepeatFarApartAreNoLargerThanWithZstd() {
    Random random = new Random(3);
    List<String> parts = new ArrayList<>();
    while (parts.size() < 60) {
      StringBuilder part = new StringBuilder("{");
      for (int members = 20 + random.nextInt(180); members > 0; members--) {
        part.append("\"%s\": %d, ".formatted(words(random, 1), random.nextInt(1_000_000)));
      }
      parts.add(part + "}");
    }
    StringBuilder lines = new StringBuilder();
    while (lines.length() < BYTES) {
      lines.append(parts.get(random.nextInt(parts.size())));
      lines.append(random.nextInt(7) == 0 ? '\n' : ',');
    }
    byte[] file = lines.toString().getBytes(UTF_8);
    assertThat(TestFiles.compress(file, Settings.DEFAULT, null).length)
        .isLessThanOrEqualTo(
            TestFiles.compress(file, new Settings("zstd", 4 << 20, 1 << 20), null).length);
  }

  @Test
  void eachSpanGetsTheCodecForItsContent() throws IOException {
    Random random = new Random(2);
    Bytes file = new Bytes();
    file.put(WalSamples.POSTGRES_18.segment());
    file.put(TestLogs.lines(random, 1 << 20), 0, 1 << 20);
    file.put(noise(random, 1 << 20));
    byte[] packed =
        TestFiles.compress(file.toArray(), new Settings("auto", 1 << 20, 1 << 20), null);
    assertThat(TestFiles.frames(packed))
        .map(frame -> Codecs.byId(frame.header().head().codecId()).name())
        .containsExactly("wal", "text", "zstd");
  }

  @Test
  void crlfCostsUnderTwoPercent() {
    byte[] unix = TestLogs.lines(new Random(3), BYTES);
    byte[] windows = new String(unix, ISO_8859_1).replace("\n", "\r\n").getBytes(ISO_8859_1);
    assertThat((double) TestFiles.compress(windows, Settings.DEFAULT, null).length)
        .isLessThan(1.02 * TestFiles.compress(unix, Settings.DEFAULT, null).length);
  }

  private static double topicBytes(List<LogRecord> records, Settings settings) {
    return TestLogs.write(records, settings, null, null).stream()
        .mapToLong(frame -> frame.length)
        .sum();
  }

  private static byte[] noise(Random random, int length) {
    byte[] bytes = new byte[length];
    random.nextBytes(bytes);
    return bytes;
  }

  /** A schema registry's prefix, then zigzag numbers, a string behind its length, and a double. */
  private static byte[] avro(Random random) {
    Bytes out = new Bytes();
    out.put(new byte[] {0, 0, 0, 0, 7});
    out.putSignedVarint(random.nextInt(1_000_000));
    out.putSignedVarint(1_700_000_000_000L + random.nextInt(100_000));
    byte[] text = words(random, 1 + random.nextInt(30)).getBytes(UTF_8);
    out.putSignedVarint(text.length);
    out.put(text);
    out.putLong(Double.doubleToLongBits(random.nextInt(10_000) / 100.0));
    return out.toArray();
  }

  /** Words whose frequencies fall off as in a language. */
  private static String words(Random random, int count) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < count; i++) {
      text.append(WORDS.get((int) Math.pow(WORDS.size(), random.nextDouble()) - 1));
      text.append(random.nextInt(12) == 0 ? ", " : " ");
    }
    return text.toString();
  }

  private static List<String> vocabulary() {
    Random random = new Random(0);
    return Stream.generate(() -> random.ints(2 + random.nextInt(7), 'a', 'z').toArray())
        .map(letters -> new String(letters, 0, letters.length))
        .limit(5000)
        .toList();
  }
}
