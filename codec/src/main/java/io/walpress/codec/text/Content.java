package io.walpress.codec.text;

/** Quick guesses at what kind of bytes these are. */
final class Content {
  private static final int SAMPLE_BYTES = 96;
  private static final int STRUCTURE_SAMPLE_BYTES = 4 << 10;

  /** Coloured logs are full of it. */
  private static final int ESCAPE = 0x1B;

  /** Capitals up to this many are an abbreviation or a code, and more of them a word. */
  private static final int MAX_CAPITALS = 4;

  private Content() {}

  /** Whether the start of it is text, with the digits and punctuation of events or log lines. */
  static boolean isStructured(byte[] data, int size) {
    int end = Math.min(size, STRUCTURE_SAMPLE_BYTES);
    int controls = 0;
    int digits = 0;
    int marks = 0;
    for (int at = 0; at < end; at++) {
      controls += isControl(data[at]) ? 1 : 0;
      digits += Ascii.isDigit(data[at]) ? 1 : 0;
      marks += "{}[]()<>:=|/\"\t,;".indexOf(data[at]) >= 0 ? 1 : 0;
    }
    boolean isJson = end > 1 && data[0] == '{' && (data[1] == '"' || data[1] == '\n');
    return controls * 200 <= end && (isJson || (marks * 25 > end && (digits + marks) * 10 > end));
  }

  private static boolean isControl(byte b) {
    int c = b & 0xFF;
    return (c < ' ' && (c < '\t' || c > '\r') && c != ESCAPE) || c >= 0xF8;
  }

  /** Whether the start of it has more control characters than text would. */
  static boolean isBinary(byte[] data, int from, int to) {
    int end = Math.min(to, from + SAMPLE_BYTES);
    if (end - from >= Long.BYTES
        && Ascii.areEightPrintable(data, from)
        && Ascii.areEightPrintable(data, end - Long.BYTES)) {
      return false;
    }
    int controls = 0;
    for (int at = from; at < end; at++) {
      controls += isControl(data[at]) ? 1 : 0;
    }
    return controls * 24 > end - from;
  }

  /** Whether it is plainly no use to look for a template: in words alone, noise or binary data. */
  static boolean isShapeless(byte[] data, int from, int to) {
    int at = from;
    while (at < to && (Ascii.isLetter(data[at]) || data[at] == ' ')) {
      at++;
    }
    return at >= to - 1 || isNoise(data, from, to) || isBinary(data, from, to);
  }

  /** Whether it is one run of letters, digits and the like that keeps changing between them. */
  static boolean isNoise(byte[] data, int from, int to) {
    if (Alphabet.smallest(data, from, to) == Alphabet.ANY) {
      return false;
    }
    int changes = 0;
    boolean hasMarks = false;
    boolean mixesCase = false;
    for (int at = from + 1; at < to; at++) {
      byte before = data[at - 1];
      byte next = data[at];
      boolean caseChange = Ascii.isLower(before) && Ascii.isUpper(next);
      boolean digitChange =
          (Ascii.isDigit(before) && Ascii.isLetter(next))
              || (Ascii.isLetter(before) && Ascii.isDigit(next));
      changes += caseChange || digitChange ? 1 : 0;
      mixesCase |= caseChange;
      hasMarks |= !Ascii.isDigit(next) && !Ascii.isLetter(next);
    }
    // Marks are part of Base64, but in a text of one case they separate parts.
    return changes >= 3 && changes * 5 >= to - from && (mixesCase || !hasMarks);
  }

  /** Whether a text that has no template is better spelled as a code than as words. */
  static boolean isCode(byte[] data, int from, int to) {
    int capitals = 0;
    int digits = 0;
    for (int at = from; at < to; at++) {
      capitals += Ascii.isUpper(data[at]) ? 1 : 0;
      digits += Ascii.isDigit(data[at]) ? 1 : 0;
    }
    boolean isShortMix = to - from <= MAX_CAPITALS && capitals > 1;
    return (isShortMix || digits * 4 > to - from)
        && Alphabet.smallest(data, from, to) != Alphabet.ANY;
  }
}
