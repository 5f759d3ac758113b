package io.walpress.codec.text;

import io.walpress.codec.Bytes;
import io.walpress.codec.LittleEndian;

/** Spells uuids as their bits, in four words of 32. */
final class Uuids {
  static final int BYTES = 36;
  static final int NO_UUID = -1;

  /** A rule's source is a sum of these. */
  private static final int UPPER_CASE = 1;

  /** Of version 4, so that six bits are known and the rest are noise. */
  private static final int RANDOM = 2;

  private static final int WORDS = 4;
  private static final long LOW_HALF = 0xFFFF_FFFFL;

  /** Version 7 and others begin with a time, which is near that of the one before. */
  private static final int TIME_BITS = 48;

  private Uuids() {}

  /** What a rule for the uuid at {@code from} has as its source, or {@link #NO_UUID}. */
  static int sourceOf(byte[] data, int from, int to) {
    if (to - from < BYTES
        || data[from + 8] != '-'
        || data[from + 13] != '-'
        || data[from + 18] != '-'
        || data[from + 23] != '-') {
      return NO_UUID;
    }
    int random = data[from + 14] == '4' && "89abAB".indexOf(data[from + 19]) >= 0 ? RANDOM : 0;
    return isHex(data, from, false)
        ? random
        : isHex(data, from, true) ? random + UPPER_CASE : NO_UUID;
  }

  private static boolean isHex(byte[] data, int at, boolean upperCase) {
    long all = 0;
    for (int word = 0; word < WORDS; word++) {
      all |= Hex.bits(digits(data, at, word), upperCase);
    }
    return all >= 0;
  }

  private static long digits(byte[] data, int at, int word) {
    return switch (word) {
      case 0 -> LittleEndian.getLong(data, at);
      case 1 -> join(data, at + 9);
      case 2 -> join(data, at + 19);
      default -> LittleEndian.getLong(data, at + 28);
    };
  }

  /** Four digits from each side of a dash. */
  private static long join(byte[] data, int at) {
    return (LittleEndian.getInt(data, at) & LOW_HALF)
        | (long) LittleEndian.getInt(data, at + 5) << 32;
  }

  private static long half(byte[] data, int at, int firstWord, boolean upperCase) {
    return Hex.bits(digits(data, at, firstWord), upperCase) << 32
        | (Hex.bits(digits(data, at, firstWord + 1), upperCase) & LOW_HALF);
  }

  /**
   * Codes a uuid and stores it.
   *
   * @param data where an encoder has it; a decoder passes no bytes
   * @return its id
   */
  static int code(Model model, Rule rule, byte[] data, int at) {
    boolean upperCase = (rule.source & UPPER_CASE) != 0;
    long high = data.length == 0 ? 0 : half(data, at, 0, upperCase);
    long low = data.length == 0 ? 0 : half(data, at, 2, upperCase);
    RangeCoder coder = model.odds.coder;
    long time = high >>> (Long.SIZE - TIME_BITS);
    if ((rule.source & RANDOM) != 0) {
      high = coder.codeRaw(TIME_BITS, time) << 16 | 0x4000 | coder.codeRaw(12, high);
      low = Long.MIN_VALUE | coder.codeRaw(Long.SIZE - 2, low);
    } else {
      rule.lastTime +=
          Numbers.codeSigned(model.odds, rule.numbers(model.odds), time - rule.lastTime);
      high = rule.lastTime << 16 | coder.codeRaw(16, high);
      low = coder.codeRaw(Long.SIZE, low);
    }
    print(high, low, upperCase, model.texts.data);
    return model.texts.finish();
  }

  private static void print(long high, long low, boolean upperCase, Bytes out) {
    out.putLong(Hex.digits((int) (high >>> 32), upperCase));
    printSplit(Hex.digits((int) high, upperCase), out);
    printSplit(Hex.digits((int) (low >>> 32), upperCase), out);
    out.putLong(Hex.digits((int) low, upperCase));
  }

  private static void printSplit(long digits, Bytes out) {
    out.put('-');
    out.putInt((int) digits);
    out.put('-');
    out.putInt((int) (digits >>> 32));
  }
}
