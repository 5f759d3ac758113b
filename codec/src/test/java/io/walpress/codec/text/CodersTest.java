package io.walpress.codec.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.walpress.codec.ByteReader;
import io.walpress.codec.Bytes;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.ShrinkingMode;

/** Each small coder on its own. */
@PropertyDefaults(tries = 100, shrinking = ShrinkingMode.OFF)
class CodersTest {
  @Property(seed = "1")
  void bitsOfAnyChanceComeBack(@ForAll long seed) {
    Random random = new Random(seed);
    int chance = List.of(1, 255, 32_768, 65_535).get(random.nextInt(4));
    int onesInFour = random.nextInt(5);
    long[] bits =
        random.longs(random.nextInt(3000), 0, 4).map(n -> n < onesInFour ? 1 : 0).toArray();
    roundTrip(bits, model -> bit -> model.odds.coder.codeBit(chance, (int) bit));
  }

  @Property(seed = "2")
  void rawBitsComeBackAtTheirSize(@ForAll long seed) {
    Random random = new Random(seed);
    int count = 1 + random.nextInt(64);
    long[] values = random.longs(800).map(n -> n >>> (64 - count)).toArray();
    assertThat(roundTrip(values, model -> value -> model.odds.coder.codeRaw(count, value)))
        .isLessThanOrEqualTo(100 * count + 1);
  }

  @Property(seed = "3")
  void numbersOfAnySizeAndSignComeBack(@ForAll long seed) {
    Random random = new Random(seed);
    int shift = random.nextInt(64);
    int spread = 1 + random.nextInt(64 - shift);
    roundTrip(
        random.longs(2000).map(n -> n >> (shift + random.nextInt(spread))).toArray(),
        CodersTest::signedNumbers);
  }

  @Example
  void alignedNumbersCostNothingForTheirLowBits() {
    long[] values = new Random(4).longs(8000, 1 << 9, 1 << 10).map(n -> 8 * n).toArray();
    assertThat(roundTrip(values, CodersTest::signedNumbers)).isLessThan(9300);
  }

  private static LongUnaryOperator signedNumbers(Model model) {
    int block = Numbers.allocate(model.odds);
    return value -> Numbers.codeSigned(model.odds, block, value);
  }

  @Property(seed = "5")
  void rareIndexesComeBackAmongLongRunsOfOne(@ForAll long seed) {
    Random random = new Random(seed);
    long usual = random.nextInt(1 << random.nextInt(13));
    long[] indexes = random.longs(3000, 0, 400_000).map(n -> n < 4096 ? n : usual).toArray();
    int size =
        roundTrip(
            indexes,
            model ->
                index -> model.symbols.given(Symbols.Use.RULE, 0, 1, 2).codeIndex((int) index));
    assertThat(size).isLessThan(300);
  }

  @Property(seed = "6")
  void vocabularyRanksValuesByUse(@ForAll long seed) {
    Random random = new Random(seed);
    Texts texts = new Texts();
    Vocabulary vocabulary = new Vocabulary();
    int[] uses = new int[50];
    LongStream.range(0, uses.length).forEach(vocabulary::offer);
    for (int i = 0; i < 500; i++) {
      int value = random.nextInt(1 + random.nextInt(uses.length));
      assertThat(vocabulary.use(vocabulary.rankOf(value, texts))).isEqualTo(value);
      uses[value]++;
    }
    int[] usesByRank = new int[uses.length];
    for (int value = 0; value < uses.length; value++) {
      usesByRank[vocabulary.rankOf(value, texts)] = -uses[value];
    }
    assertThat(usesByRank).isSorted();
  }

  @Property(seed = "7")
  void wordsComeBack(@ForAll long seed) {
    Random random = new Random(seed);
    List<byte[]> texts = new ArrayList<>(List.of("".getBytes(ISO_8859_1)));
    for (int i = 0; i < 20; i++) {
      texts.add(OddText.lines(random, random.nextInt(4)));
    }
    Model writer = writer();
    WordsEncoder encoder = new WordsEncoder(writer);
    texts.forEach(text -> encoder.encode(writer.field(0), text, 0, text.length));
    Model reader = readerOf(finish(writer));
    for (byte[] text : texts) {
      int id = WordsDecoder.decode(reader, reader.field(0));
      assertThat(reader.texts.holds(id, text, 0, text.length)).isTrue();
    }
  }

  /** Writes the values with a coder, reads them with a new one, and returns the coded size. */
  private static int roundTrip(long[] values, Function<Model, LongUnaryOperator> coders) {
    Model writer = writer();
    assertThat(LongStream.of(values).map(coders.apply(writer)).toArray()).isEqualTo(values);
    byte[] coded = finish(writer);
    LongStream unknown = LongStream.of(new long[values.length]);
    assertThat(unknown.map(coders.apply(readerOf(coded))).toArray()).isEqualTo(values);
    return coded.length;
  }

  private static Model writer() {
    Model model = new Model();
    model.clear();
    model.odds.coder.startWriting();
    return model;
  }

  private static byte[] finish(Model writer) {
    Bytes out = new Bytes();
    writer.odds.coder.finishWriting(out);
    return out.toArray();
  }

  private static Model readerOf(byte[] coded) {
    Model model = writer();
    model.odds.coder.startReading(new ByteReader(coded));
    return model;
  }
}
