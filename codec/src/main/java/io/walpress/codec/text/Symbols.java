package io.walpress.codec.text;

import io.walpress.codec.ByteReader;
import io.walpress.codec.Bytes;

/**
 * Codes symbols in the narrowest of three contexts that has a distribution. A context earns one by
 * coming up often enough, and starts from a copy of the next broader one's.
 */
final class Symbols {
  /** The users of contexts, which keep them apart. */
  enum Use {
    TEMPLATE(0, 2),
    ITEM(1, 2),
    RULE(2, 4);

    private final long tag;

    /** How often a context comes up before it has a distribution, which is then as sure. */
    private final int wait;

    Use(long tag, int wait) {
      this.tag = tag << 60;
      this.wait = wait;
    }
  }

  /** Nibbles from here up begin an index that goes on for one, two or three more. */
  private static final int FIRST_ESCAPE = 13;

  private static final int PATH_BITS = 16;

  private final Nibbles nibbles;

  /** From a context to its distribution, or to minus how often it has come up. */
  private final LongMap known = new LongMap();

  private final long[] contexts = new long[3];
  private Use use = Use.RULE;

  Symbols(Nibbles nibbles) {
    this.nibbles = nibbles;
  }

  /** Sets the contexts of the next symbol. Each is below 2^40. */
  Symbols given(Use user, long broad, long middle, long narrow) {
    if (use != user) {
      use = user;
    }
    contexts[0] = broad;
    contexts[1] = middle;
    contexts[2] = narrow;
    return this;
  }

  int codeNibble(int value) {
    return codeNibble(0, value);
  }

  /** Codes a number below 31, of which the first 15 are quicker. */
  int codeSmall(int value) {
    int last = Nibbles.SYMBOLS - 1;
    int first = codeNibble(0, Math.min(value, last));
    return first < last ? first : last + codeNibble(2, value - last);
  }

  int codeByte(int value) {
    return codeNibbles(1, 2, value);
  }

  /** Codes a number below 4,096, of which the first 13 are the quickest. */
  int codeIndex(int index) {
    int count = (Numbers.bitLength(index) + Nibbles.BITS - 1) / Nibbles.BITS;
    int first = codeNibble(0, index < FIRST_ESCAPE ? index : FIRST_ESCAPE - 1 + count);
    return first < FIRST_ESCAPE ? first : codeNibbles(first, first - FIRST_ESCAPE + 1, index);
  }

  private int codeNibbles(int root, int count, int value) {
    int path = root;
    for (int shift = (count - 1) * Nibbles.BITS; shift >= 0; shift -= Nibbles.BITS) {
      path = path << Nibbles.BITS | codeNibble(path, value >>> shift);
    }
    return path - (root << (count * Nibbles.BITS));
  }

  /** Codes a nibble, where the path tells it from the symbol's other nibbles. */
  private int codeNibble(int path, int value) {
    int level = contexts.length - 1;
    int found = known.get(key(level, path));
    return nibbles.code(found > 0 ? found : distribution(level, path), value);
  }

  private long key(int level, int path) {
    return use.tag | (long) level << 56 | contexts[level] << PATH_BITS | path;
  }

  private int distribution(int level, int path) {
    long key = key(level, path);
    int found = known.get(key);
    if (found > 0) {
      return found;
    }
    int broader = level == 0 ? 0 : distribution(level - 1, path);
    if (level > 0 && -found < use.wait) {
      known.put(key, found - 1);
      return broader;
    }
    int own = level == 0 ? nibbles.allocate(Nibbles.SYMBOLS, 2) : nibbles.copy(broader, use.wait);
    known.put(key, own);
    return own;
  }

  int size() {
    return known.size();
  }

  void clear() {
    known.clear();
  }

  void save(Bytes out) {
    known.save(out);
  }

  void restore(ByteReader in) {
    known.restore(in);
  }

  long memoryBytes() {
    return known.memoryBytes();
  }
}
