package io.walpress.codec.text;

import io.walpress.codec.Bytes;

/** Hexadecimal numbers. The style says the case, and the detail the least count of digits. */
final class HexNotation implements Form.Notation {
  private static final int UPPER_CASE = 1;
  private static final int MAX_DIGITS = 15;

  @Override
  public int guess(byte[] data, int from, int to, int previousForm) {
    if (to - from > MAX_DIGITS) {
      return Form.TEXT;
    }
    boolean hasDigit = false;
    int style = 0;
    for (int at = from; at < to; at++) {
      if (Alphabet.LOWER_HEX.indexOf(data[at]) < 0 && Alphabet.UPPER_HEX.indexOf(data[at]) < 0) {
        return Form.TEXT;
      }
      hasDigit |= Ascii.isDigit(data[at]);
      style |= Ascii.isUpper(data[at]) ? UPPER_CASE : 0;
    }
    return hasDigit ? Form.of(Form.HEX, style, data[from] == '0' ? to - from : 1) : Form.TEXT;
  }

  @Override
  public long parse(int form, byte[] data, int from, int to) {
    int length = to - from;
    int width = Form.detail(form);
    if (length > MAX_DIGITS || length < width || (length > width && data[from] == '0')) {
      return Source.NONE;
    }
    Alphabet digits = digits(form);
    long value = 0;
    for (int at = from; at < to; at++) {
      value = value << 4 | digits.indexOf(data[at]);
    }
    return value < 0 ? Source.NONE : value;
  }

  @Override
  public void print(int form, long value, Bytes out) {
    Alphabet digits = digits(form);
    for (int i = Math.max(Form.detail(form), (Numbers.bitLength(value) + 3) / 4) - 1; i >= 0; i--) {
      out.put(digits.get((int) (value >>> (4 * i)) & 15));
    }
  }

  private static Alphabet digits(int form) {
    return Form.style(form) == UPPER_CASE ? Alphabet.UPPER_HEX : Alphabet.LOWER_HEX;
  }
}
