package io.walpress.codec.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.walpress.codec.Batch;
import io.walpress.codec.ByteReader;
import io.walpress.codec.Bytes;
import io.walpress.codec.Decoder;
import io.walpress.codec.Encoder;
import io.walpress.codec.Header;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.ShrinkingMode;

@PropertyDefaults(tries = 200, shrinking = ShrinkingMode.OFF)
class AnyInputTest {
  @Property(seed = "1")
  void oddLinesComeBackInAnyCuts(@ForAll long seed) {
    Random random = new Random(seed);
    Spans.roundTrip(Spans.cut(OddText.lines(random, 500), random), null);
  }

  @Property(seed = "2")
  void bytesOfAnySmallAlphabetComeBack(@ForAll long seed) {
    Random random = new Random(seed);
    byte[] likely = "\"'\\\n\r :=,{01aA-.".getBytes(ISO_8859_1);
    byte[] alphabet = new byte[1 + random.nextInt(1 << random.nextInt(9))];
    for (int i = 0; i < alphabet.length; i++) {
      alphabet[i] = i < 12 ? likely[random.nextInt(likely.length)] : (byte) random.nextInt();
    }
    byte[] input = new byte[random.nextInt(20_000)];
    for (int i = 0; i < input.length; i++) {
      input[i] = alphabet[random.nextInt(alphabet.length)];
    }
    Spans.roundTrip(Spans.cut(input, random), null);
  }

  @Property(seed = "3", tries = 60)
  void oddKeysAndHeadersComeBack(@ForAll long seed) {
    Random random = new Random(seed);
    Batch batch = new Batch();
    for (int i = 0; i < 200; i++) {
      List<Header> headers = new ArrayList<>();
      for (int left = random.nextInt(random.nextInt(30) == 0 ? 80 : 4); left > 0; left--) {
        headers.add(new Header(OddText.value(random), anyPart(random)));
      }
      batch.add(anyPart(random), headers, anyPart(random));
    }
    Spans.roundTrip(batch);
  }

  private static byte[] anyPart(Random random) {
    byte[] binary = new byte[random.nextInt(random.nextInt(300) == 0 ? 100_000 : 40)];
    random.nextBytes(binary);
    return switch (random.nextInt(6)) {
      case 0 -> null;
      case 1 -> binary;
      case 2 -> OddText.lines(random, random.nextInt(3));
      default -> OddText.value(random).getBytes(ISO_8859_1);
    };
  }

  @Example
  void linesAroundEveryLengthLimitComeBack() {
    for (String unit :
        List.of("a", "1", "7 ", "a1B", "\"k\":1,", "\\\"", "' \\", "\0", " ", "\r")) {
      for (int limit : new int[] {32, 256, 2 * Template.MAX_SLOTS, 8 << 10, 64 << 10, 1 << 20}) {
        String line = unit.repeat(limit);
        Spans.roundTrip(text(4, i -> line.substring(0, limit - 2 + Math.min(i, 2)) + i + "\n"));
      }
    }
  }

  @Example
  void endlessNewTemplatesFieldsAndTextsStayUnderACeiling() {
    Random random = new Random(4);
    try (Encoder encoder = Spans.TEXT.newEncoder();
        Decoder decoder = Spans.TEXT.newDecoder()) {
      encoder.reset(null);
      decoder.reset(null);
      for (int frame = 0; frame < 24; frame++) {
        Batch batch = Spans.of(text(4000, i -> novelLines(random)));
        Bytes coded = new Bytes();
        encoder.encode(batch, coded);
        Batch out = new Batch();
        decoder.decode(new ByteReader(coded.toArray()), 1, batch.bytes(), out);
        assertThat(Arrays.equals(Spans.flatten(out), Spans.flatten(batch))).isTrue();
        assertThat(encoder.memoryBytes()).isLessThan(40 << 20);
        assertThat(decoder.memoryBytes()).isLessThan(24 << 20);
      }
    }
  }

  private static String novelLines(Random random) {
    String key = Long.toString(random.nextLong() >>> 20, 36);
    String line = "{\"" + key + "\":1000,\"id\":\"" + Long.toHexString(random.nextLong()) + "\"}\n";
    return line + line.replace("1000", "2000");
  }

  @Example
  void aQuietSpanHoldsLittleMemory() {
    try (Encoder encoder = Spans.TEXT.newEncoder()) {
      encoder.reset(null);
      assertThat(encoder.memoryBytes()).isLessThan(16 << 10);
      byte[] events = EventSamples.lines(EventSamples.Kind.CHANGE_EVENTS, 5, 10_000);
      encoder.encode(Spans.of(events), new Bytes());
      assertThat(encoder.memoryBytes()).isLessThan(300 << 10);
    }
  }

  @Property(seed = "6", tries = 40)
  void damagedInputEndsWithoutOutgrowingItsBatch(@ForAll long seed) {
    Random random = new Random(seed);
    Batch batch = Spans.of(OddText.lines(random, 200));
    byte[] intact = Spans.encode(Spans.TEXT, List.of(batch), null).get(0);
    try (Decoder decoder = Spans.TEXT.newDecoder()) {
      for (int i = 0; i < 100; i++) {
        byte[] coded = Arrays.copyOf(intact, i % 4 == 0 ? 1 + i : intact.length);
        coded[random.nextInt(coded.length)] ^= (byte) (1 + random.nextInt(255));
        Batch out = new Batch();
        decoder.reset(null);
        try {
          decoder.decode(new ByteReader(coded), 1 + i % 3, batch.bytes(), out);
          assertThat(out.bytes()).isLessThanOrEqualTo(batch.bytes());
        } catch (RuntimeException allowed) {
          assertThat(out.memoryBytes() + decoder.memoryBytes()).isLessThan(8 << 20);
        }
      }
      Batch out = new Batch();
      decoder.reset(null);
      decoder.decode(new ByteReader(intact), 1, batch.bytes(), out);
      assertThat(Spans.flatten(out)).isEqualTo(Spans.flatten(batch));
    }
  }

  private static byte[] text(int count, IntFunction<String> part) {
    return IntStream.range(0, count)
        .mapToObj(part)
        .collect(Collectors.joining())
        .getBytes(ISO_8859_1);
  }
}
