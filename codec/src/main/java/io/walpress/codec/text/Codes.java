package io.walpress.codec.text;

import java.util.Arrays;

/**
 * Spells texts that are mostly noise, such as hashes and tokens: a length, how much they share with
 * the start of the slot's last text, and the rest evenly over an {@link Alphabet}.
 */
final class Codes {
  static final int MAX_BYTES = 256;

  /** A prefix shorter than this is chance, and costs more to mention than to spell. */
  private static final int MIN_SHARED = 2;

  private Codes() {}

  /**
   * Codes a text and stores it.
   *
   * @param data where an encoder has the text; a decoder passes an empty range
   * @return its id
   */
  static int code(Model model, Slot slot, Rule rule, byte[] data, int from, int to) {
    Texts texts = model.texts;
    Odds odds = model.odds;
    int last = texts.has(slot.last) ? texts.idOf(slot.last) : -1;
    int length = Numbers.codeCount(odds, rule.numbers(odds), MAX_BYTES, to - from);
    int most = last < 0 ? 0 : Math.min(length, texts.length(last));
    int shared = from == to || most == 0 ? 0 : sharedLength(texts, last, data, from, most);
    shared = Numbers.codeCount(odds, rule.moreNumbers(odds), most, shared);
    if (shared > 0) {
      texts.data.put(texts.data.array(), texts.start(last), shared);
    }
    Alphabet alphabet = Alphabet.ALL.get(rule.source);
    for (int i = shared; i < length; i++) {
      int index = from < to ? alphabet.indexOf(data[from + i]) : 0;
      texts.data.put(alphabet.get(odds.coder.codeUniform(alphabet.size(), index)));
    }
    return texts.finish();
  }

  private static int sharedLength(Texts texts, int last, byte[] data, int from, int most) {
    int start = texts.start(last);
    int shared = Arrays.mismatch(texts.data.array(), start, start + most, data, from, from + most);
    return shared < 0 ? most : shared < MIN_SHARED ? 0 : shared;
  }
}
