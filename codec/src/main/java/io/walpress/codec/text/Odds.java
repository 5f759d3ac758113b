package io.walpress.codec.text;

import io.walpress.codec.ByteReader;
import io.walpress.codec.Bytes;
import io.walpress.codec.DamagedException;
import java.util.Arrays;

/**
 * Every adaptive probability of a model, as cells of one array. A cell's top 24 bits are the signed
 * distance of the probability of a 1 from a half, and its low byte counts the bits seen, so a cell
 * of 0 knows nothing.
 */
final class Odds {
  /** Beyond what one line can add to a model that is not yet full. */
  private static final int MAX_CELLS = 1 << 24;

  /** A cell that expects a 1 in 127 of 128 cases, as after 64 bits. */
  static final int LIKELY = 0x7E00_0040;

  private static final int COUNT_MASK = 0xFF;
  private static final long CERTAIN = (1L << 31) - (1 << 17);
  private static final int HALF = 1 << (RangeCoder.CHANCE_BITS - 1);

  /** By count, how far a cell moves towards the bit that it sees, in units of 2^-16. */
  private static final int[] RATES = new int[COUNT_MASK + 1];

  static {
    Arrays.setAll(RATES, count -> (4 << 16) / (4 * count + 5));
  }

  final RangeCoder coder = new RangeCoder();
  final Nibbles nibbles = new Nibbles(coder);
  private int[] cells = new int[0];
  private int size;

  /** Returns the first of {@code count} new cells. It is never 0, which so can mean "none yet". */
  int allocate(int count) {
    int first = Math.max(size, 1);
    size = first + count;
    if (size > cells.length) {
      if (size > MAX_CELLS) {
        throw new DamagedException("its text model grows without end");
      }
      cells = Arrays.copyOf(cells, size + size / 2);
    }
    Arrays.fill(cells, first, size, 0);
    return first;
  }

  int get(int cell) {
    return cells[cell];
  }

  int set(int cell, int content) {
    cells[cell] = content;
    return content;
  }

  /** The distribution that a cell points to, which is allocated at its first use. */
  int nibble(int cell, int symbols, int count) {
    int nibble = cells[cell];
    return nibble != 0 ? nibble : set(cell, nibbles.allocate(symbols, count));
  }

  static int chance(int content) {
    return ((content >> 16) + HALF) | 1;
  }

  private static int count(int content) {
    return content & COUNT_MASK;
  }

  /** The same probability, held as firmly as after at most {@code maxCount} bits. */
  static int loosen(int content, int maxCount) {
    return (content & ~COUNT_MASK) | Math.min(count(content), maxCount);
  }

  /** What a cell holds once it has seen {@code bit}. */
  static int learn(int content, int bit) {
    int count = count(content);
    long move = (((2L * bit - 1) * CERTAIN - content) * RATES[count]) >> 16;
    return content + ((int) move & ~COUNT_MASK) + ((count - COUNT_MASK) >>> 31);
  }

  int codeBit(int cell, int bit) {
    int content = cells[cell];
    int coded = coder.codeBit(chance(content), bit);
    cells[cell] = learn(content, coded);
    return coded;
  }

  boolean codeFlag(int cell, boolean flag) {
    return codeBit(cell, flag ? 1 : 0) == 1;
  }

  /** Codes a value from 0 to {@code max} by asking for each in turn, in {@code max} cells. */
  int codeUnary(int first, int max, int value) {
    int coded = 0;
    while (coded < max && !codeFlag(first + coded, coded == value)) {
      coded++;
    }
    return coded;
  }

  int size() {
    return size;
  }

  void clear() {
    size = 0;
    nibbles.clear();
  }

  void save(Bytes out) {
    out.putVarint(size);
    StoredArrays.put(out, cells, size);
    nibbles.save(out);
  }

  void restore(ByteReader in) {
    size = in.getCount(MAX_CELLS);
    cells = StoredArrays.get(in, cells, size);
    nibbles.restore(in);
  }

  long memoryBytes() {
    return (long) Integer.BYTES * cells.length + nibbles.memoryBytes() + coder.memoryBytes();
  }
}
