package io.walpress.codec.wal.rows;

/**
 * One way to arrive at a field's value: source + base + a number of {@code extraBits}.
 *
 * @param source the place of the value to start from: see {@link Table#wordOf}
 * @param codeBits the length of the prefix code that selects this choice
 */
record Choice(int source, long base, int extraBits, int codeBits) {
  /** The source that is always 0. */
  static final int ZERO = 0;

  static final int MAX_CODE_BITS = 7;
  static final int MAX_EXTRA_BITS = 48;
}
