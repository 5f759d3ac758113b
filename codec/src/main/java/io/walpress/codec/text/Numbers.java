package io.walpress.codec.text;

import io.walpress.codec.DamagedException;

/**
 * Codes numbers by their length in bits and then their bits. The highest bits are learnt per
 * length, which finds favourite values, and the lowest across lengths, which finds alignment.
 *
 * <p>One distribution is a block of cells from {@link #allocate}.
 */
final class Numbers {
  /** Lengths are coded as a group in unary, and then a member. */
  private static final int GROUP_BITS = 3;

  private static final int GROUPS = Long.SIZE >> GROUP_BITS;
  private static final int HIGH_BITS = 4;
  private static final int LOW_BITS = 3;

  /** Most of a number's bits are noise, so their cells start out sure of a half. */
  private static final int SCEPTICAL = 6;

  private static final int GROUP_CELLS = 0;
  private static final int MEMBER_TREES = GROUP_CELLS + GROUPS;
  private static final int SIGNS = MEMBER_TREES + Long.SIZE;

  /** Cells that hold no odds, but where the trees of high bits are, and at 0 that of low bits. */
  private static final int TREES = SIGNS + Long.SIZE / 2;

  private static final int CELLS = TREES + Long.SIZE;

  private Numbers() {}

  static int allocate(Odds odds) {
    return odds.allocate(CELLS, 0);
  }

  static int bitLength(long magnitude) {
    return Long.SIZE - Long.numberOfLeadingZeros(magnitude);
  }

  /** Codes any number but {@link Long#MIN_VALUE}. */
  static long codeSigned(Odds odds, int block, long value) {
    long magnitude = code(odds, block, Math.abs(value));
    if (magnitude == 0) {
      return 0;
    }
    int isNegative = odds.codeBit(block + SIGNS + bitLength(magnitude) / 2, (int) (value >>> 63));
    return (magnitude ^ -isNegative) + isNegative;
  }

  /** Codes a number from 0 to {@code max}. */
  static int codeCount(Odds odds, int block, int max, int value) {
    long count = code(odds, block, value);
    if (count > max) {
      throw new DamagedException("a coded number of " + count + " is above the limit of " + max);
    }
    return (int) count;
  }

  /** Codes a number that is not negative. */
  static long code(Odds odds, int block, long value) {
    int length = codeLength(odds, block, bitLength(value));
    if (length <= 1) {
      return length;
    }
    int high = Math.min(length - 1, HIGH_BITS);
    int rest = length - 1 - high;
    long coded = 1L << high;
    coded |= odds.codeTree(tree(odds, block, length, high), high, (int) (value >>> rest));
    if (rest < LOW_BITS) {
      return coded << rest | odds.coder.codeRaw(rest, value);
    }
    coded = coded << (rest - LOW_BITS) | odds.coder.codeRaw(rest - LOW_BITS, value >>> LOW_BITS);
    return coded << LOW_BITS | odds.codeTree(tree(odds, block, 0, LOW_BITS), LOW_BITS, (int) value);
  }

  private static int codeLength(Odds odds, int block, int length) {
    int first = odds.codeUnary(block + GROUP_CELLS, GROUPS - 1, length >> GROUP_BITS) << GROUP_BITS;
    return first + odds.codeTree(block + MEMBER_TREES + first, GROUP_BITS, length);
  }

  private static int tree(Odds odds, int block, int which, int bits) {
    int tree = odds.get(block + TREES + which);
    if (tree == 0) {
      tree = odds.allocate(1 << bits, SCEPTICAL);
      odds.set(block + TREES + which, tree);
    }
    return tree;
  }
}
