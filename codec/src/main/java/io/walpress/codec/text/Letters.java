package io.walpress.codec.text;

import io.walpress.codec.Bytes;
import io.walpress.codec.DamagedException;

/**
 * Spells a new word, each letter given the two before it. Its state is a block of {@link Odds}
 * cells, which hold no odds but say where its {@link Nibbles} are.
 */
final class Letters {
  static final int MAX_WORD_BYTES = 32;

  /** The end of a word, and then the letters, the common ones first because those are quicker. */
  private static final Alphabet SYMBOLS = new Alphabet(" etaoinsrlcdupmghbfyvwkxzjq");

  private static final int RARE = Nibbles.SYMBOLS - 1;

  /** A pair has its own distribution once it has come up this often, and counts down until then. */
  private static final int WAIT = 8;

  /** How many letters the distribution that a pair inherits counts as. */
  private static final int TRUST = 20;

  private static final int AFTER_ONE = 0;
  private static final int RARE_AFTER_ONE = AFTER_ONE + SYMBOLS.size();
  private static final int AFTER_TWO = RARE_AFTER_ONE + SYMBOLS.size();
  private static final int CELLS = AFTER_TWO + SYMBOLS.size() * SYMBOLS.size();

  private Letters() {}

  static int allocate(Odds odds) {
    return odds.allocate(CELLS);
  }

  /** Codes the first {@code length} letters, and appends them to {@code out}. */
  static void code(Odds odds, int block, byte[] letters, int length, Bytes out) {
    int last = 0;
    int beforeLast = 0;
    for (int i = 0; i <= MAX_WORD_BYTES; i++) {
      int wanted = i < length ? SYMBOLS.indexOf(letters[i]) : 0;
      int symbol = odds.nibbles.code(after(odds, block, beforeLast, last), Math.min(wanted, RARE));
      if (symbol == RARE) {
        int rare = odds.nibble(block + RARE_AFTER_ONE + last, SYMBOLS.size() - RARE, TRUST / 4);
        symbol += odds.nibbles.code(rare, wanted - RARE);
      }
      if (symbol == 0 && i > 0) {
        return;
      }
      out.put(SYMBOLS.get(symbol));
      beforeLast = last;
      last = symbol;
    }
    throw new DamagedException("a word is too long");
  }

  private static int after(Odds odds, int block, int beforeLast, int last) {
    int cell = block + AFTER_TWO + beforeLast * SYMBOLS.size() + last;
    int own = odds.get(cell);
    if (own > 0) {
      return own;
    }
    int broader = odds.nibble(block + AFTER_ONE + last, Nibbles.SYMBOLS, TRUST / 4);
    if (own > -WAIT) {
      odds.set(cell, own - 1);
      return broader;
    }
    return odds.set(cell, odds.nibbles.copy(broader, TRUST));
  }
}
