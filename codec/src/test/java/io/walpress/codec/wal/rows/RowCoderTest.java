package io.walpress.codec.wal.rows;

import static org.assertj.core.api.Assertions.assertThat;

import io.walpress.codec.ByteReader;
import io.walpress.codec.Bytes;
import io.walpress.codec.LittleEndian;
import java.util.Arrays;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class RowCoderTest {
  private static final int ROWS = 20_000;
  private final Random random = new Random(1);

  /** Runs the same calls through both coders, checks the bytes, and returns the streams' size. */
  private static int roundTrip(byte[] data, Consumer<RowCoder> calls) {
    Bytes loose = new Bytes();
    Bytes bits = new Bytes();
    RowEncoder encoder = new RowEncoder(loose);
    encoder.reset();
    encoder.data = Arrays.copyOf(data, data.length + RowCoder.SLACK_BYTES);
    encoder.open();
    calls.accept(encoder);
    encoder.drainBits(bits);

    RowDecoder decoder = new RowDecoder();
    decoder.reset();
    decoder.data = new byte[encoder.data.length];
    decoder.open(
        new ByteReader(bits.toArray()),
        new ByteReader(encoder.events().toArray()),
        new ByteReader(loose.toArray()));
    calls.accept(decoder);
    assertThat(Arrays.mismatch(decoder.data, 0, data.length, data, 0, data.length)).isEqualTo(-1);
    return bits.size() + encoder.events().size() + loose.size();
  }

  private static double bitsPerNumber(IntToLongFunction context, IntToLongFunction numbers) {
    long[] contexts = IntStream.range(0, ROWS).mapToLong(context).toArray();
    long[] values = IntStream.range(0, ROWS).mapToLong(numbers).toArray();
    int bytes =
        roundTrip(
            new byte[0],
            rows -> {
              Table table = rows.tables.numbers(rows.tables.reserve(1));
              for (int i = 0; i < ROWS; i++) {
                rows.state[3] = contexts[i];
                assertThat(rows.number(table, rows.decoding ? 0 : values[i])).isEqualTo(values[i]);
              }
            });
    return 8.0 * bytes / ROWS;
  }

  private static double bitsPerNumber(IntToLongFunction numbers) {
    return bitsPerNumber(i -> 0, numbers);
  }

  @Example
  void countersAreFree() {
    assertThat(bitsPerNumber(i -> 1_000_000_007L + 250_000L * i)).isLessThan(0.1);
  }

  @Example
  void copiesOfTheContextAreFree() {
    long[] keys = random.longs(ROWS).toArray();
    assertThat(bitsPerNumber(i -> keys[i], i -> keys[i] >>> 32)).isLessThan(0.1);
  }

  @Example
  void rangesAndCategoriesCostAboutTheirEntropy() {
    long[] categories = random.longs(4).toArray();
    assertThat(bitsPerNumber(i -> 70_000 + random.nextInt(900))).isBetween(9.8, 10.8);
    assertThat(bitsPerNumber(i -> categories[random.nextInt(4)])).isBetween(2.0, 2.6);
  }

  @Example
  void centsAtAnOddOffsetCostWhatTheyHold() {
    assertThat(bitsPerNumber(i -> random.nextInt(100) * 100L * 256)).isBetween(6.6, 7.5);
  }

  @Example
  void driftingValuesAreFollowed() {
    assertThat(bitsPerNumber(i -> i / 100 + random.nextInt(4))).isLessThan(4.0);
  }

  @Example
  void failingPlanIsReplaced() {
    assertThat(bitsPerNumber(i -> i < ROWS / 2 ? 5 : random.nextInt(200))).isLessThan(6.0);
  }

  @Property(seed = "1", tries = 200)
  void anyRowsComeBackExactly(@ForAll long seed) {
    Random random = new Random(seed);
    int shortest = 1 + random.nextInt(300);
    int[] lengths =
        random.ints(random.nextInt(1500), shortest, shortest + (1 << random.nextInt(6))).toArray();
    int[] habits = random.ints(80, 0, 12).toArray();
    Bytes data = new Bytes();
    for (int row = 0; row < lengths.length; row++) {
      int start = data.size();
      for (int word = 0; word * Long.BYTES < lengths[row]; word++) {
        data.putLong(
            word(random.nextInt(60) == 0 ? random.nextInt(12) : habits[word], row, random));
      }
      data.resize(start + lengths[row]);
    }
    roundTrip(
        data.toArray(),
        rows -> {
          int first = rows.tables.reserve(Tables.BY_LENGTH);
          for (int i = 0, at = 0; i < lengths.length; at += lengths[i++]) {
            Table table = rows.tables.byLength(first, lengths[i]);
            if (seed % 3 == 0 && i > 0) {
              rows.rebase(table, 0, lengths[0]);
            }
            rows.row(table, at, lengths[i]);
          }
        });
  }

  private static long word(int habit, int row, Random random) {
    return switch (habit) {
      case 0 -> random.nextLong();
      case 1 -> random.nextLong() >> random.nextInt(64);
      case 2 -> -3L * row;
      case 3 -> random.nextInt(1000) * 1000L;
      case 4 -> 0x6161616161616161L + (random.nextLong() & 0x0707070707070707L);
      case 5 -> Long.MIN_VALUE + random.nextInt(5) - 2;
      case 6 -> (long) (row % 61) << 40;
      default -> habit;
    };
  }

  @Property(seed = "2", tries = 50)
  void rowsDownwardsComeBackExactlyAndCheaply(@ForAll long seed) {
    Random random = new Random(seed);
    int words = 1 + random.nextInt(20);
    int count = 3000;
    byte[] data = new byte[count * words * Long.BYTES];
    for (int row = 0; row < count; row++) {
      int at = (count - 1 - row) * words * Long.BYTES;
      LittleEndian.putInt(data, at, row * 3 + (random.nextInt(200) == 0 ? 1000 : 0));
    }
    int length = words * Long.BYTES - random.nextInt(4);
    int bytes =
        roundTrip(
            data,
            rows ->
                rows.rowsDownwards(
                    rows.tables.varying(rows.tables.reserve(1)),
                    data.length - words * Long.BYTES,
                    length,
                    count));
    assertThat(bytes).isLessThan(6 * length + 600);
  }

  @Property(seed = "3", tries = 100)
  void bitsComeBackExactly(@ForAll long seed) {
    long[] values = new Random(seed).longs(64).map(value -> value >> (value & 63)).toArray();
    BitWriter writer = new BitWriter();
    for (int i = 0; i < values.length; i++) {
      writer.putSigned(values[i]);
      writer.putSmall((int) values[i] & 0xFFFFF);
      writer.put(values[i] & Words.lowBits(i % 57), i % 57);
    }
    Bytes bytes = new Bytes();
    writer.drainTo(bytes);
    BitReader reader = new BitReader();
    reader.open(new ByteReader(bytes.toArray()));
    for (int i = 0; i < values.length; i++) {
      assertThat(reader.getSigned()).isEqualTo(values[i]);
      assertThat(reader.getSmall(0xFFFFF)).isEqualTo((int) values[i] & 0xFFFFF);
      assertThat(reader.get(i % 57)).isEqualTo(values[i] & Words.lowBits(i % 57));
    }
  }
}
