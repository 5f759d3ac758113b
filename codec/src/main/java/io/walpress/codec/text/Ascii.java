package io.walpress.codec.text;

import io.walpress.codec.Bytes;
import io.walpress.codec.LittleEndian;
import java.util.Arrays;

/** Tests and conversions of ASCII letters and digits. */
final class Ascii {
  /** The bit that makes a letter lower case. */
  static final int LOWER_CASE = 0x20;

  private static final long ONES = 0x0101010101010101L;
  private static final long ZEROS = '0' * ONES;

  /** 10^0 to 10^18. */
  private static final long[] POWERS = new long[19];

  private static final byte[] PAIRS = new byte[200];

  static {
    POWERS[0] = 1;
    for (int i = 1; i < POWERS.length; i++) {
      POWERS[i] = POWERS[i - 1] * 10;
    }
    for (int i = 0; i < 100; i++) {
      PAIRS[2 * i] = (byte) ('0' + i / 10);
      PAIRS[2 * i + 1] = (byte) ('0' + i % 10);
    }
  }

  private Ascii() {}

  static boolean isDigit(int c) {
    return c >= '0' && c <= '9';
  }

  static boolean isLower(int c) {
    return c >= 'a' && c <= 'z';
  }

  static boolean isUpper(int c) {
    return c >= 'A' && c <= 'Z';
  }

  static boolean isLetter(int c) {
    return isLower(c | LOWER_CASE);
  }

  /** The position of the next such byte, or {@code to}. */
  static int indexOf(char wanted, byte[] data, int from, int to) {
    int at = from;
    while (at <= to - 4 * Long.BYTES
        && (find(wanted, data, at)
                | find(wanted, data, at + 8)
                | find(wanted, data, at + 16)
                | find(wanted, data, at + 24))
            == 0) {
      at += 4 * Long.BYTES;
    }
    return indexOfEither(wanted, wanted, data, at, to);
  }

  /** The position of the next byte that is one of two, or at least {@code to}. */
  static int indexOfEither(char one, char other, byte[] data, int from, int to) {
    int at = from;
    for (; at <= to - Long.BYTES; at += Long.BYTES) {
      long found = find(one, data, at) | find(other, data, at);
      if (found != 0) {
        return at + Long.numberOfTrailingZeros(found) / Byte.SIZE;
      }
    }
    while (at < to && data[at] != one && data[at] != other) {
      at++;
    }
    return at;
  }

  /** Of eight bytes, sets the top bit of the first wanted one, and of none before it. */
  private static long find(char wanted, byte[] data, int at) {
    long bytes = LittleEndian.getLong(data, at) ^ (wanted * ONES);
    return (bytes - ONES) & ~bytes & (ONES << 7);
  }

  /** Whether eight bytes are all from a space to 127. */
  static boolean areEightPrintable(byte[] data, int at) {
    long bytes = LittleEndian.getLong(data, at);
    return ((bytes | (bytes - ' ' * ONES)) & (ONES << 7)) == 0;
  }

  static long powerOfTen(int exponent) {
    return POWERS[exponent];
  }

  /** Where the digits that begin at {@code from} end. */
  static int digitsEnd(byte[] data, int from, int to) {
    int at = from;
    for (; at <= to - Long.BYTES; at += Long.BYTES) {
      long others = nonDigits(LittleEndian.getLong(data, at) ^ ZEROS);
      if (others != 0) {
        return at + Long.numberOfTrailingZeros(others) / Byte.SIZE;
      }
    }
    while (at < to && isDigit(data[at])) {
      at++;
    }
    return at;
  }

  /** Sets the top bit of the lowest byte above 9, and of none below it. */
  static long nonDigits(long bytes) {
    return (bytes | (bytes + (0x7F - 9) * ONES)) & (ONES << 7);
  }

  /** The value of digits that fit a long, or a negative number if a byte is no digit. */
  static long parseDigits(byte[] data, int from, int to) {
    if (to - from <= Long.BYTES) {
      return from == to ? 0 : parseUpToEight(data, from, to - from);
    }
    long high =
        to - from <= 2 * Long.BYTES
            ? parseUpToEight(data, from, to - from - Long.BYTES)
            : join(
                parseUpToEight(data, from, to - from - 2 * Long.BYTES), data, to - 2 * Long.BYTES);
    return join(high, data, to - Long.BYTES);
  }

  private static long join(long high, byte[] data, int at) {
    long low = parseUpToEight(data, at, Long.BYTES);
    return (high | low) < 0 ? -1 : high * POWERS[Long.BYTES] + low;
  }

  private static long parseUpToEight(byte[] data, int at, int count) {
    long digits = (eightBytes(data, at) ^ ZEROS) << (Long.SIZE - Byte.SIZE * count);
    long pairs = (digits * 10 + (digits >>> 8)) & 0x00FF_00FF_00FF_00FFL;
    long fours = (pairs * 100 + (pairs >>> 16)) & 0x0000_FFFF_0000_FFFFL;
    return nonDigits(digits) != 0 ? -1 : (int) (fours * 10_000 + (fours >>> 32));
  }

  /** The eight bytes from there on, the first lowest, with zeros for any past the array's end. */
  static long eightBytes(byte[] data, int at) {
    return at <= data.length - Long.BYTES
        ? LittleEndian.getLong(data, at)
        : LittleEndian.getLong(Arrays.copyOfRange(data, at, at + Long.BYTES), 0);
  }

  static int digitCount(long value) {
    int estimate = (Numbers.bitLength(value) * 1233) >>> 12;
    return estimate + (estimate < POWERS.length && value >= POWERS[estimate] ? 1 : 0);
  }

  /** Appends the last {@code count} digits of a number that is not negative. */
  static void putDigits(long value, int count, Bytes out) {
    byte[] array = out.reserve(count);
    int start = out.size();
    int at = start + count;
    out.resize(at);
    long rest = value;
    for (; at - start >= 2; at -= 2) {
      long higher = rest / 100;
      int pair = 2 * (int) (rest - 100 * higher);
      array[at - 2] = PAIRS[pair];
      array[at - 1] = PAIRS[pair + 1];
      rest = higher;
    }
    if (at > start) {
      array[start] = (byte) ('0' + rest % 10);
    }
  }
}
