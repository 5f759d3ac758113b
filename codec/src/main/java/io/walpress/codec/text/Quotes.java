package io.walpress.codec.text;

import io.walpress.codec.Bytes;

/** The quotes around a value, which belong to its {@link Form} and not to its text. */
final class Quotes {
  static final int NONE = 0;
  static final int DOUBLE = 1;
  static final int SINGLE = 2;

  /** A backslash and a double quote, as in JSON within a JSON string. */
  static final int ESCAPED = 3;

  private Quotes() {}

  static int length(int quote) {
    return (quote + 1) / 2;
  }

  /** The quote that begins at {@code at}, which is before {@code to}. */
  static int at(byte[] data, int at, int to) {
    return switch (data[at]) {
      case '"' -> DOUBLE;
      case '\'' -> SINGLE;
      case '\\' -> at + 1 < to && data[at + 1] == '"' ? ESCAPED : NONE;
      default -> NONE;
    };
  }

  /** The quote that both begins and ends these bytes. */
  static int around(byte[] data, int from, int to) {
    if (to - from < 2) {
      return NONE;
    }
    int quote = at(data, from, to);
    int closing = to - length(quote);
    return quote != NONE && closing >= from + length(quote) && at(data, closing, to) == quote
        ? quote
        : NONE;
  }

  /**
   * The end of the string that this quote opens at {@code from}, or {@code from} if it has none.
   */
  static int stringEnd(int quote, byte[] data, int from, int to) {
    char mark = quote == SINGLE ? '\'' : '"';
    for (int at = Ascii.indexOfEither(mark, '\\', data, from + length(quote), to); at < to; ) {
      if (at(data, at, to) == quote) {
        return at + length(quote);
      }
      at = Ascii.indexOfEither(mark, '\\', data, at + (data[at] == '\\' ? 2 : 1), to);
    }
    return from;
  }

  static void put(int quote, Bytes out) {
    if (quote == ESCAPED) {
      out.put('\\');
    }
    if (quote != NONE) {
      out.put(quote == SINGLE ? '\'' : '"');
    }
  }
}
