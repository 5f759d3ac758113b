package io.walpress.codec.text;

/** Converts between 32 bits and eight hexadecimal digits, which a long holds the first lowest. */
final class Hex {
  private static final long ONES = 0x0101010101010101L;

  private Hex() {}

  static long digits(int bits, boolean upperCase) {
    long spread = Integer.toUnsignedLong(bits);
    spread = (spread | spread << 16) & 0x0000_FFFF_0000_FFFFL;
    spread = (spread | spread << 8) & 0x00FF_00FF_00FF_00FFL;
    spread = Long.reverseBytes((spread | spread << 4) & (0xF * ONES));
    long letters = ((spread + 6 * ONES) >>> 4) & ONES;
    return spread + '0' * ONES + letters * ((upperCase ? 'A' : 'a') - '9' - 1);
  }

  /** The value of eight digits of that case, or -1 if they are anything else. */
  static long bits(long digits, boolean upperCase) {
    long packed = Long.reverseBytes((digits + 9 * ((digits >>> 6) & ONES)) & (0xF * ONES));
    packed = (packed | packed >>> 4) & 0x00FF_00FF_00FF_00FFL;
    packed = (packed | packed >>> 8) & 0x0000_FFFF_0000_FFFFL;
    packed = (packed | packed >>> 16) & 0xFFFF_FFFFL;
    return digits((int) packed, upperCase) == digits ? packed : -1;
  }
}
