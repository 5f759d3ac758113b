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

  /** Replaces a distribution that proved flat: its bits are then coded as they are. */
  private static final int FLAT = -1;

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
    // The sign takes the place of the leading 1, which the length has told.
    int bits = length - 1 + signBits;
    long leading = 1L << (length - 1);
    long coded =
        codeBits(odds, block, length, bits, (magnitude & (leading - 1)) | (leading & -sign));
    long negative = -((coded >>> (length - 1)) & signBits);
    return (((coded & (leading - 1)) | leading) ^ negative) - negative;
  }

  private static long codeBits(Odds odds, int block, int length, int bits, long value) {
    int high = odds.get(block + HIGH_BY_LENGTH + length) == FLAT ? 0 : Math.min(bits, Nibbles.BITS);
    int low = bits < Nibbles.BITS + LOW_BITS || odds.get(block + LOW) == FLAT ? 0 : LOW_BITS;
    long coded = 0;
    if (high > 0) {
      coded = codeLearnt(odds, block + HIGH_BY_LENGTH + length, high, value >>> (bits - high));
    }
    int middle = bits - high - low;
    coded = coded << middle | odds.coder.codeRaw(middle, value >>> low);
    return low == 0 ? coded : coded << low | codeLearnt(odds, block + LOW, low, value);
  }

  private static int codeLearnt(Odds odds, int cell, int bits, long value) {
    int symbols = 1 << bits;
    int nibble = odds.nibble(cell, symbols, SCEPTICAL);
    int coded = odds.nibbles.code(nibble, (int) value & (symbols - 1));
    if (odds.nibbles.provesFlat(nibble, symbols) && symbols > 4) {
      odds.set(cell, FLAT);
    }
    return coded;
  }

  private static int codeLength(Odds odds, int block, int length) {
    int step = codeStep(odds, block + STEPS, length);
    return step < FULL_STEP ? step : codeLongLength(odds, block, length);
  }

  private static int codeLongLength(Odds odds, int block, int length) {
    int coded = FULL_STEP;
    for (int cell = block + STEPS + 1; coded < Long.SIZE; cell++) {
      int step = codeStep(odds, cell, length - coded);
      coded += step;
      if (step < FULL_STEP && coded < Long.SIZE) {
        return coded;
      }
    }
    throw new DamagedException("a coded number is too long");
  }

  private static int codeStep(Odds odds, int cell, int left) {
    return odds.nibbles.code(odds.nibble(cell, Nibbles.SYMBOLS, 1), Math.min(left, FULL_STEP));
  }
}
