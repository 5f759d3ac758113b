package io.walpress.codec.text;

import io.walpress.codec.ByteReader;
import io.walpress.codec.Bytes;
import java.util.Arrays;

/**
 * Codes small symbols under three contexts at once, from a broad one that learns quickly to a
 * narrow one that predicts well. The more a narrower context has seen, the more it counts.
 */
final class Symbols {
  /** The users of contexts, which keep them apart. */
  enum Use {
    TEMPLATE,
    ITEM,
    LETTER,
    RULE
  }

  private static final int NIBBLE = 4;

  /** Nibbles from here up begin an index that goes on for one, two or three more. */
  private static final int FIRST_ESCAPE = 13;

  /** By count, a context's share against the broader ones, in units of 2^-12. */
  private static final int[] WEIGHTS = new int[256];

  static {
    Arrays.setAll(WEIGHTS, count -> (count << 12) / (count + 3));
  }

  private final Odds odds;
  private final LongMap trees = new LongMap();
  private long broad;
  private long middle;
  private long narrow;

  Symbols(Odds odds) {
    this.odds = odds;
  }

  /** Sets the contexts of the next symbol. Each is below 2^40. */
  @SuppressWarnings("EnumOrdinal") // Any numbers would do that differ.
  Symbols given(Use use, long broadContext, long middleContext, long narrowContext) {
    long tag = (long) use.ordinal() << 60;
    broad = tag | broadContext << 16;
    middle = tag | 1L << 56 | middleContext << 16;
    narrow = tag | 2L << 56 | narrowContext << 16;
    return this;
  }

  /** Codes a symbol of a few bits. */
  int code(int bits, int symbol) {
    return codeTree(0, bits, symbol);
  }

  int codeByte(int value) {
    return codeNibbles(1, 2, value);
  }

  /** Codes a number below 4,096, of which the first few are the quickest. */
  int codeIndex(int index) {
    int nibbles = (Numbers.bitLength(index) + NIBBLE - 1) / NIBBLE;
    int first = code(NIBBLE, index < FIRST_ESCAPE ? index : FIRST_ESCAPE - 1 + nibbles);
    return first < FIRST_ESCAPE ? first : codeNibbles(first, first - FIRST_ESCAPE + 1, index);
  }

  private int codeNibbles(int root, int count, int value) {
    int path = root;
    for (int shift = (count - 1) * NIBBLE; shift >= 0; shift -= NIBBLE) {
      path = path << NIBBLE | codeTree(path, NIBBLE, value >>> shift);
    }
    return path - (root << (count * NIBBLE));
  }

  private int codeTree(int path, int bits, int symbol) {
    int broadTree = tree(broad | path, bits);
    int middleTree = tree(middle | path, bits);
    int narrowTree = tree(narrow | path, bits);
    int node = 1;
    for (int shift = bits - 1; shift >= 0; shift--) {
      int bit = (symbol >>> shift) & 1;
      node = 2 * node + codeBit(broadTree + node, middleTree + node, narrowTree + node, bit);
    }
    return node - (1 << bits);
  }

  private int codeBit(int broadCell, int middleCell, int narrowCell, int bit) {
    int inBroad = odds.get(broadCell);
    int inMiddle = odds.get(middleCell);
    int inNarrow = odds.get(narrowCell);
    int chance = blend(blend(blend(Odds.chance(0), inBroad), inMiddle), inNarrow);
    int coded = odds.coder.codeBit(chance, bit);
    odds.set(broadCell, Odds.learn(inBroad, coded));
    odds.set(middleCell, Odds.learn(inMiddle, coded));
    odds.set(narrowCell, Odds.learn(inNarrow, coded));
    return coded;
  }

  private static int blend(int chance, int content) {
    return chance + (((Odds.chance(content) - chance) * WEIGHTS[Odds.count(content)]) >> 12);
  }

  private int tree(long key, int bits) {
    int tree = trees.get(key);
    if (tree == 0) {
      tree = odds.allocate(1 << bits, 0);
      trees.put(key, tree);
    }
    return tree;
  }

  void clear() {
    trees.clear();
  }

  void save(Bytes out) {
    trees.save(out);
  }

  void restore(ByteReader in) {
    trees.restore(in);
  }

  long memoryBytes() {
    return trees.memoryBytes();
  }
}
