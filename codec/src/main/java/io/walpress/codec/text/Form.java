package io.walpress.codec.text;

import io.walpress.codec.Bytes;

/**
 * How a value is printed. A form is an int, from the lowest bit up:
 *
 * <pre>
 * quote (2)  kind (3)  style (3)  detail (8)
 * </pre>
 *
 * <p>Style and detail mean what the {@link Notation} of that kind says.
 */
final class Form {
  static final int TEXT = 0;
  static final int DECIMAL = 1;
  static final int HEX = 2;
  static final int BASE64 = 3;
  static final int DATE_TIME = 4;
  static final int CLOCK = 5;

  /** No number is printed longer. */
  private static final int MAX_NUMBER_BYTES = 40;

  /**
   * One way to print numbers. Whatever {@link #parse} accepts, {@link #print} gives back exactly.
   */
  interface Notation {
    /** The form without a quote in which these bytes might parse, or {@link #TEXT}. */
    int guess(byte[] data, int from, int to, int previousForm);

    /** The number, or {@link Source#NONE}. */
    long parse(int form, byte[] data, int from, int to);

    void print(int form, long value, Bytes out);
  }

  private final DecimalNotation decimal = new DecimalNotation();
  private final HexNotation hex = new HexNotation();
  private final Base64Notation base64 = new Base64Notation();
  private final TimeNotation time = new TimeNotation();

  static int of(int kind, int style, int detail) {
    return kind << 2 | style << 5 | detail << 8;
  }

  static int quote(int form) {
    return form & 3;
  }

  static int kind(int form) {
    return (form >> 2) & 7;
  }

  static int style(int form) {
    return (form >> 5) & 7;
  }

  static int detail(int form) {
    return form >> 8;
  }

  static boolean isText(int form) {
    return kind(form) == TEXT;
  }

  /** The form without a quote in which these bytes might parse, or {@link #TEXT}. */
  int guess(byte[] data, int from, int to, int previousForm) {
    if (from == to || to - from > MAX_NUMBER_BYTES) {
      return TEXT;
    }
    int form = decimal.guess(data, from, to, previousForm);
    form = form != TEXT ? form : time.guess(data, from, to, previousForm);
    form = form != TEXT ? form : hex.guess(data, from, to, previousForm);
    return form != TEXT ? form : base64.guess(data, from, to, previousForm);
  }

  /** The number that prints as these bytes, quotes aside, or {@link Source#NONE}. */
  long parse(int form, byte[] data, int from, int to) {
    if (from == to) {
      return Source.NONE;
    }
    return switch (kind(form)) {
      case TEXT -> Source.NONE;
      case DECIMAL -> decimal.parse(form, data, from, to);
      case HEX -> hex.parse(form, data, from, to);
      case BASE64 -> base64.parse(form, data, from, to);
      default -> time.parse(form, data, from, to);
    };
  }

  /** Appends a number, quotes aside. */
  void print(int form, long value, Bytes out) {
    switch (kind(form)) {
      case DECIMAL -> decimal.print(form, value, out);
      case HEX -> hex.print(form, value, out);
      case BASE64 -> base64.print(form, value, out);
      default -> time.print(form, value, out);
    }
  }
}
