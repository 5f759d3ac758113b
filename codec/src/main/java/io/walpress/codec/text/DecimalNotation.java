package io.walpress.codec.text;

import io.walpress.codec.Bytes;

/**
 * Decimal numbers such as -12.50, whose value is all their digits. The detail is the count of
 * digits after the point; in the padded style, it is the least count of digits of a whole number.
 */
final class DecimalNotation implements Form.Notation {
  private static final int PADDED = 1;

  /** With a first digit of at most 3, this many stay below 2^62. */
  private static final int MAX_DIGITS = 19;

  @Override
  public int guess(byte[] data, int from, int to, int previousForm) {
    int start = data[from] == '-' ? from + 1 : from;
    int point = Ascii.digitsEnd(data, start, to);
    if (point == start) {
      return Form.TEXT;
    }
    if (point == to) {
      boolean padded = data[start] == '0' && to - start > 1;
      return padded ? Form.of(Form.DECIMAL, PADDED, to - start) : Form.of(Form.DECIMAL, 0, 0);
    }
    boolean isFraction = data[point] == '.' && Ascii.digitsEnd(data, point + 1, to) == to;
    return isFraction ? Form.of(Form.DECIMAL, 0, to - point - 1) : Form.TEXT;
  }

  @Override
  public long parse(int form, byte[] data, int from, int to) {
    int start = data[from] == '-' ? from + 1 : from;
    int scale = scale(form);
    int point = scale == 0 ? to : to - scale - 1;
    int whole = point - start;
    if (whole < width(form)
        || (whole > width(form) && data[start] == '0')
        || whole + scale > (data[start] <= '3' ? MAX_DIGITS : MAX_DIGITS - 1)) {
      return Source.NONE;
    }
    long value = Ascii.parseDigits(data, start, point);
    if (scale > 0) {
      long fraction = Ascii.parseDigits(data, point + 1, to);
      boolean valid = data[point] == '.' && (value | fraction) >= 0;
      value = valid ? value * Ascii.powerOfTen(scale) + fraction : -1;
    }
    if (value < 0 || (value == 0 && start > from)) {
      return Source.NONE;
    }
    return start > from ? -value : value;
  }

  @Override
  public void print(int form, long value, Bytes out) {
    if (value < 0) {
      out.put('-');
    }
    long magnitude = Math.abs(value);
    int scale = scale(form);
    long whole = scale == 0 ? magnitude : magnitude / Ascii.powerOfTen(scale);
    Ascii.putDigits(whole, Math.max(width(form), Ascii.digitCount(whole)), out);
    if (scale > 0) {
      out.put('.');
      Ascii.putDigits(magnitude, scale, out);
    }
  }

  private static int scale(int form) {
    return Form.style(form) == PADDED ? 0 : Form.detail(form);
  }

  private static int width(int form) {
    return Form.style(form) == PADDED ? Form.detail(form) : 1;
  }
}
