package io.walpress.codec.text;

import io.walpress.codec.DamagedException;

/**
 * Codes numbers by their length in bits and then their bits. The sign and the highest bits are
 * learnt per length, which finds favourite values, and the lowest bits across lengths, which finds
 * alignment.
 *
 * <p>One distribution of numbers is a block of {@link Odds} cells, which hold no odds but say where
 * its {@link Nibbles} are.
 */
final class Numbers {
  /** A length is coded in steps, and this step means that another follows. */
  private static final int FULL_STEP = Nibbles.SYMBOLS - 1;

  private static final int LOW_BITS = 3;

  /** Most of a number's bits are noise, so their distributions start out sure of being even. */
  private static final int SCEPTICAL = 14;

  private static final int HIGH_BY_LENGTH = 0;
  private static final int LOW = Long.SIZE;
  private static final int STEPS = LOW + 1;
  private static final int CELLS = STEPS + Long.SIZE / FULL_STEP + 1;

  private Numbers() {}

  static int allocate(Odds odds) {
    return odds.allocate(CELLS);
  }

  static int bitLength(long magnitude) {
    return Long.SIZE - Long.numberOfLeadingZeros(magnitude);
  }

  /** Codes any number but {@link Long#MIN_VALUE}. */
  static long codeSigned(Odds odds, int block, long value) {
    return code(odds, block, 1, Math.abs(value), (int) (value >>> 63));
  }

  /** Codes a number from 0 to {@code max}. */
  static int codeCount(Odds odds, int block, int max, int value) {
    long count = code(odds, block, 0, value, 0);
    if (count > max) {
      throw new DamagedException("a coded number of " + count + " is above the limit of " + max);
    }
    return (int) count;
  }

  private static long code(Odds odds, int block, int signBits, long magnitude, int sign) {
    int length = codeLength(odds, block, bitLength(magnitude));
    if (length + signBits <= 1 || length == 0) {
      return length;
    }
    int highBits = Math.min(length - 1, Nibbles.BITS - signBits);
    int restBits = length - 1 - highBits;
    int mask = (1 << highBits) - 1;
    int highs = odds.nibble(block + HIGH_BY_LENGTH + length, 1 << (highBits + signBits), SCEPTICAL);
    int high = odds.nibbles.code(highs, sign << highBits | ((int) (magnitude >>> restBits) & mask));
    long coded =
        (mask + 1L + (high & mask)) << restBits | codeRest(odds, block, restBits, magnitude);
    long negative = -((high >> highBits) & signBits);
    return (coded ^ negative) - negative;
  }

  private static int codeLength(Odds odds, int block, int length) {
    int coded = 0;
    for (int cell = block + STEPS; coded < Long.SIZE; cell++) {
      int steps = odds.nibble(cell, Nibbles.SYMBOLS, 1);
      int step = odds.nibbles.code(steps, Math.min(length - coded, FULL_STEP));
      coded += step;
      if (step < FULL_STEP && coded < Long.SIZE) {
        return coded;
      }
    }
    throw new DamagedException("a coded number is too long");
  }

  private static long codeRest(Odds odds, int block, int bits, long magnitude) {
    if (bits >= LOW_BITS) {
      int lows = odds.nibble(block + LOW, 1 << LOW_BITS, SCEPTICAL);
      if (!odds.nibbles.isSureThatZeroIsRare(lows)) {
        long middle = odds.coder.codeRaw(bits - LOW_BITS, magnitude >>> LOW_BITS);
        return middle << LOW_BITS | odds.nibbles.code(lows, (int) magnitude & 7);
      }
    }
    return odds.coder.codeRaw(bits, magnitude);
  }
}
