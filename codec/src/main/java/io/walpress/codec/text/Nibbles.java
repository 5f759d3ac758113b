package io.walpress.codec.text;

import io.walpress.codec.ByteReader;
import io.walpress.codec.Bytes;
import io.walpress.codec.DamagedException;
import java.util.Arrays;

/**
 * Every adaptive distribution of a model over up to 16 symbols. Coding one such symbol takes about
 * as long as coding one or two bits.
 *
 * <p>A distribution is 16 lanes of 16 bits in four longs, so that four lanes are compared or moved
 * at once. Lane s, plus s, is where the share of symbol s begins, out of {@link #TOTAL}. For symbol
 * 0 that is always 0, so lane 0 counts the symbols seen instead.
 */
final class Nibbles {
  static final int BITS = 4;
  static final int SYMBOLS = 1 << BITS;

  private static final int TOTAL_BITS = 15;
  private static final int TOTAL = 1 << TOTAL_BITS;
  private static final int LONGS = 4;
  private static final long LANE = 0xFFFF;
  private static final long EACH_LANE = 0x0001_0001_0001_0001L;
  private static final long LANE_NUMBERS = 0x0003_0002_0001_0000L;
  private static final long TOP_BITS = EACH_LANE << TOTAL_BITS;

  /** Each symbol moves the lanes by 1/2 to 1/128, the less the more have been seen. */
  private static final int MAX_COUNT = 128;

  /** In a flat distribution, no symbol has more than this many times an even share. */
  private static final int FLAT = 2;

  /** What lanes move up to. Rounding lets them pass it by 127, and their numbers add 15. */
  private static final int CEILING = TOTAL - 256;

  /** Beyond what one line can add to a model that is not yet full. */
  private static final int MAX_LONGS = 1 << 23;

  /** By symbol, a mask of the lanes above it. */
  private static final long[] ABOVE = new long[SYMBOLS * LONGS];

  static {
    for (int symbol = 0; symbol < SYMBOLS; symbol++) {
      for (int lane = symbol + 1; lane < SYMBOLS; lane++) {
        ABOVE[symbol * LONGS + lane / 4] |= LANE << (lane % 4 * Short.SIZE);
      }
    }
  }

  private final RangeCoder coder;
  private long[] lanes = new long[0];
  private int size;

  Nibbles(RangeCoder coder) {
    this.coder = coder;
  }

  /**
   * Returns a new distribution, never 0, that is even over the first few symbols and as sure of
   * that as after {@code count} of them.
   */
  int allocate(int symbols, int count) {
    int at = append();
    Arrays.fill(lanes, at, at + LONGS, 0);
    for (int lane = 1; lane < SYMBOLS; lane++) {
      long start = (long) CEILING * Math.min(lane, symbols) / symbols;
      lanes[at + lane / 4] |= start << (lane % 4 * Short.SIZE);
    }
    lanes[at] |= count;
    return at;
  }

  /** Returns a copy of a distribution that is as sure as after at most {@code count} symbols. */
  int copy(int original, int count) {
    int at = append();
    System.arraycopy(lanes, original, lanes, at, LONGS);
    lanes[at] = (lanes[at] & ~LANE) | Math.min(count(original), count);
    return at;
  }

  private int append() {
    int at = Math.max(size, LONGS);
    size = at + LONGS;
    if (size > lanes.length) {
      if (size > MAX_LONGS) {
        throw new DamagedException("its text model grows without end");
      }
      lanes = Arrays.copyOf(lanes, size + size / 2);
    }
    return at;
  }

  /** Whether it has just seen all that it will count, and no symbol stands out among the first. */
  boolean provesFlat(int at, int symbols) {
    if (count(at) != MAX_COUNT - 1) {
      return false;
    }
    for (int symbol = 0; symbol < symbols; symbol++) {
      if ((end(at, symbol) - start(at, symbol)) * symbols > FLAT * TOTAL) {
        return false;
      }
    }
    return true;
  }

  /** Codes the low four bits of {@code value}. */
  int code(int at, int value) {
    int symbol = coder.isReading() ? symbolAt(at, coder.peek(TOTAL_BITS)) : value & (SYMBOLS - 1);
    int start = start(at, symbol);
    coder.narrow(TOTAL_BITS, start, end(at, symbol) - start);
    learn(at, symbol);
    return symbol;
  }

  private int count(int at) {
    return (int) (lanes[at] & LANE);
  }

  private int start(int at, int symbol) {
    return (lane(at, symbol) + symbol) & (-symbol >> 31);
  }

  private int end(int at, int symbol) {
    int next = symbol + 1;
    return Math.max(lane(at, next & (SYMBOLS - 1)) + next, (next >> BITS) << TOTAL_BITS);
  }

  private int lane(int at, int lane) {
    return (char) (lanes[at + (lane >> 2)] >>> (lane * Short.SIZE));
  }

  private int symbolAt(int at, int point) {
    long points = ((point * EACH_LANE) | TOP_BITS) - LANE_NUMBERS;
    long reached = (points - (lanes[at] & ~LANE)) & TOP_BITS;
    reached |= ((points - 4 * EACH_LANE - lanes[at + 1]) & TOP_BITS) >>> 1;
    reached |= ((points - 8 * EACH_LANE - lanes[at + 2]) & TOP_BITS) >>> 2;
    reached |= ((points - 12 * EACH_LANE - lanes[at + 3]) & TOP_BITS) >>> 3;
    return Long.bitCount(reached) - 1;
  }

  private void learn(int at, int symbol) {
    int count = count(at);
    int shift = 31 - Integer.numberOfLeadingZeros(count + 2);
    long kept = (LANE >>> shift) * EACH_LANE;
    long rise = (CEILING >>> shift) * EACH_LANE;
    int above = symbol * LONGS;
    long first = move(lanes[at], shift, kept, rise & ABOVE[above]);
    lanes[at + 3] = move(lanes[at + 3], shift, kept, rise & ABOVE[above + 3]);
    lanes[at + 2] = move(lanes[at + 2], shift, kept, rise & ABOVE[above + 2]);
    lanes[at + 1] = move(lanes[at + 1], shift, kept, rise & ABOVE[above + 1]);
    lanes[at] = (first & ~LANE) | Math.min(count + 1, MAX_COUNT);
  }

  private static long move(long four, int shift, long kept, long rise) {
    return four - ((four >>> shift) & kept) + rise;
  }

  int size() {
    return size / LONGS;
  }

  void clear() {
    size = 0;
  }

  void save(Bytes out) {
    out.putVarint(size);
    StoredArrays.put(out, lanes, size);
  }

  void restore(ByteReader in) {
    size = in.getCount(MAX_LONGS);
    lanes = StoredArrays.get(in, lanes, size);
  }

  long memoryBytes() {
    return (long) Long.BYTES * lanes.length;
  }
}
