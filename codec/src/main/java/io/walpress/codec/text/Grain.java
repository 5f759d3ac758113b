package io.walpress.codec.text;

import java.util.function.IntPredicate;

/** How finely an encoder cuts a text into tokens. A text that is one token is cut again, finer. */
enum Grain {
  /** Quoted strings, times, and whatever lies between spaces and structural punctuation. */
  COARSE(c -> isAlphanumeric(c) || "_.-/@+%$~'*#!".indexOf(c) >= 0),
  /** Uuids, and runs of letters and digits. */
  FINE(Grain::isAlphanumeric),
  /** Runs of letters, and runs of digits. */
  RUNS(c -> isAlphanumeric(c) && !Ascii.isDigit(c));

  @SuppressWarnings("ImmutableEnumChecker") // Never written after the constructor.
  private final boolean[] inToken = new boolean[256];

  Grain(IntPredicate belongs) {
    for (int c = 0; c < inToken.length; c++) {
      inToken[c] = belongs.test(c);
    }
  }

  private static boolean isAlphanumeric(int c) {
    return Ascii.isLetter(c) || Ascii.isDigit(c) || c >= 0x80;
  }

  /** The end of the token that begins at {@code from}, which is {@code from} if none does. */
  int tokenEnd(byte[] data, int from, int to) {
    if (from == to) {
      return from;
    }
    int end = specialEnd(data, from, to);
    if (end == from) {
      end = Ascii.digitsEnd(data, from, to);
      while (end < to && inToken[data[end] & 0xFF]) {
        end++;
      }
    }
    return end;
  }

  private int specialEnd(byte[] data, int from, int to) {
    if (this == FINE) {
      return Uuids.sourceOf(data, from, to) == Uuids.NO_UUID ? from : from + Uuids.BYTES;
    }
    if (this == RUNS) {
      return Ascii.digitsEnd(data, from, to);
    }
    if (Ascii.isDigit(data[from])) {
      return TimeNotation.end(data, from, to);
    }
    int quote = Quotes.at(data, from, to);
    return quote == Quotes.NONE ? from : Quotes.stringEnd(quote, data, from, to);
  }
}
