package io.walpress.codec.wal.rows;

import org.jspecify.annotations.Nullable;

/** A {@link Choice} with its prefix code, laid out for the coders' inner loops. Immutable. */
final class Option {
  private final int sourceWord;
  private final int sourceShift;
  final long base;

  /** The code and the extra bits together. */
  final int bits;

  final long extraMask;

  final long scale;

  // Multiplying by the inverse of the scale's odd part and rotating out its twos divides exactly,
  // and gives a huge number where that cannot be done.
  private final long inverse;
  private final int twos;
  private final long valueMask;

  /** The prefix code, above room for the extra bits. */
  final long code;

  /** What the encoder tries if this does not fit. */
  final @Nullable Option next;

  Option(Choice choice, int code, Table table, long valueMask, @Nullable Option next) {
    this.sourceWord = table.wordOf(choice.source());
    this.sourceShift = choice.source() % Long.BYTES * Byte.SIZE;
    this.base = choice.base();
    this.bits = choice.bits();
    this.extraMask = Words.lowBits(choice.extraBits());
    this.valueMask = valueMask;
    this.scale = choice.scale();
    this.twos = Long.numberOfTrailingZeros(scale);
    // For a loose choice this is 0, by which every value fits.
    this.inverse = scale == 0 ? 0 : inverseOf(scale >> twos);
    this.code = (long) code << choice.extraBits();
    this.next = next;
  }

  /** Newton's method modulo 2^64, which doubles the correct bits with each step. */
  private static long inverseOf(long odd) {
    long inverse = odd;
    while (inverse * odd != 1) {
      inverse *= 2 - inverse * odd;
    }
    return inverse;
  }

  /** The extra bits that lead to the value. They exceed {@link #extraMask} if none do. */
  long extraFor(long value, long[] state) {
    long distance = (value - start(state)) & valueMask;
    return scale == 1 ? distance : Long.rotateRight(distance * inverse, twos);
  }

  boolean isLoose() {
    return scale == 0;
  }

  /** The value for extra bits of 0. Its bits above the field's width mean nothing. */
  long start(long[] state) {
    return (state[sourceWord] >>> sourceShift) + base;
  }
}
