package io.walpress.codec.text;

import java.util.Arrays;

/** An encoder's estimates of size, in sixteenths of a bit. None of this is part of the format. */
final class Cost {
  static final int BIT = 16;
  static final int IMPOSSIBLE = 1000 * BIT;

  /** The hit rate of a source that is always right. */
  static final int ALWAYS = 1 << 12;

  private static final int RATE_SHIFT = 6;
  private static final int[] BY_RATE = new int[(ALWAYS >> RATE_SHIFT) + 1];

  static {
    // Twice the information, because every miss pays for the question too.
    Arrays.setAll(
        BY_RATE, i -> (int) (-2 * BIT * StrictMath.log((i + 1.0) / BY_RATE.length) / 0.693));
  }

  private Cost() {}

  static int ofHit(int hitRate) {
    return BY_RATE[hitRate >> RATE_SHIFT];
  }

  /** A negative number counts twice for its sign, so that signs that vary average a bit. */
  static int ofNumber(long number) {
    return BIT * (Numbers.bitLength(Math.abs(number)) + 1 + 2 * (int) (number >>> 63));
  }

  /** The cost of getting from a prediction to a number, if there is a way. */
  static int ofDifference(long value, long predicted) {
    long difference = value - predicted;
    boolean usable = predicted != Source.NONE && !Texts.isText(predicted);
    return usable && difference != Long.MIN_VALUE ? ofNumber(difference) : IMPOSSIBLE;
  }

  /** Moves a running average an eighth of the way to the latest figure. */
  static int average(int average, int latest) {
    return average + ((latest - average + 4) >> 3);
  }

  /** What a way of coding should be judged by: its record, unless this time is far from that. */
  static int judge(int average, int now) {
    return Math.max(now - 3 * BIT, Math.min(average, now + 4 * BIT));
  }
}
