package io.walpress.codec.wal.rows;

/**
 * One way to arrive at a field's value: source + base + scale * a number of {@code extraBits}.
 *
 * @param source the place of the value to start from: see {@link Table#wordOf}
 * @param codeBits the length of the prefix code that selects this choice
 */
record Choice(int source, long base, int scale, int extraBits, int codeBits) {
  /** The source that is always 0. */
  static final int ZERO = 0;

  /** For aligned addresses, cents in decimals of base 10,000, and times in whole (milli)seconds. */
  static final int[] SCALES = {1, 2, 4, 8, 100, 1000, 1_000_000};

  /** The choice that takes a whole word from the loose bytes, where zstd may find it again. */
  static final Choice LOOSE = new Choice(ZERO, 0, 0, 0, 0);

  /** What the planners expect that to cost. */
  static final int LOOSE_BITS = 58;

  static final int MAX_CODE_BITS = 7;
  static final int MAX_EXTRA_BITS = 48;

  Choice withCode(int bits) {
    return new Choice(source, base, scale, extraBits, bits);
  }

  /** Whether it reaches a value so far above source + base. */
  boolean reaches(long distance) {
    return isLoose()
        || (scale == 1 ? distance : distance % scale == 0 ? distance / scale : -1) >>> extraBits
            == 0;
  }

  boolean isLoose() {
    return scale == 0;
  }

  int cost() {
    return bits() + (isLoose() ? LOOSE_BITS : 0);
  }

  int bits() {
    return codeBits + extraBits;
  }
}
