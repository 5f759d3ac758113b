package io.walpress.codec.text;

import io.walpress.codec.ByteReader;
import io.walpress.codec.Bytes;
import java.util.Arrays;

/** The model of free text, which is a list of items: words, copies of earlier text, and bytes. */
final class Words {
  /** The kinds of item. That of a word is the sum of its way, its case, and perhaps a space. */
  static final int END = 0;

  static final int BYTE = 1;
  static final int COPY = 2;

  static final int RANKED = 3;
  static final int NEW = 9;
  static final int RECENT = 15;

  static final int LOWER = 0;
  static final int CAPITAL = 2;
  static final int UPPER = 4;
  static final int SPACED = 1;
  static final int STYLES = 6;

  static final int MIN_COPY_BYTES = 8;

  private static final int RECENTS = 8;

  private static final int ITEM_BITS = 9;

  /** The words, in lower case. */
  final Texts spellings = new Texts();

  private final Odds odds;
  private final Symbols symbols;
  private final int[] recents = new int[RECENTS];
  private Vocabulary vocabulary = new Vocabulary();
  private int latest;

  /** One of {@link Nibbles}, three blocks of {@link Numbers}, and one of {@link Letters}. */
  private int ages;

  private int ranks;
  private int lengths;
  private int distances;
  private int spelling;

  /** The field of the text being coded, and its last two items. */
  private int field;

  private int trail;

  Words(Odds odds, Symbols symbols) {
    this.odds = odds;
    this.symbols = symbols;
  }

  void begin(Field owner) {
    field = owner.id;
    trail = END;
  }

  int codeKind(int kind) {
    int coded = givenTrail().codeSmall(kind);
    if (coded != BYTE) {
      extendTrail(coded);
    }
    return coded;
  }

  int codeByte(int value) {
    int coded = givenTrail().codeByte(value);
    extendTrail(256 + (Ascii.isDigit(coded) ? '0' : coded));
    return coded;
  }

  private Symbols givenTrail() {
    long narrow = (long) field << (2 * ITEM_BITS) | trail;
    return symbols.given(Symbols.Use.ITEM, 0, lastItem(), narrow);
  }

  private int lastItem() {
    return trail & ((1 << ITEM_BITS) - 1);
  }

  private void extendTrail(int item) {
    trail = lastItem() << ITEM_BITS | item;
  }

  int codeCopyLength(int max, int length) {
    return MIN_COPY_BYTES
        + Numbers.codeCount(odds, lengths, max - MIN_COPY_BYTES, length - MIN_COPY_BYTES);
  }

  int codeCopyDistance(int max, int distance) {
    return 1 + Numbers.codeCount(odds, distances, max - 1, distance - 1);
  }

  int rankOf(int word) {
    return vocabulary.rankOfPlace(word);
  }

  /** How many words ago this one came, or -1 if it is not recent. */
  int ageOf(int word) {
    for (int age = 0; age < RECENTS; age++) {
      if (recents[(latest - age) & (RECENTS - 1)] == word) {
        return age;
      }
    }
    return -1;
  }

  /** Each of these three codes a word, and returns its id. */
  int codeRanked(int rank) {
    int coded = Numbers.codeCount(odds, ranks, vocabulary.size() - 1, rank);
    return note(spellings.idOf(vocabulary.use(coded)));
  }

  int codeRecent(int age) {
    return note(recents[(latest - odds.nibbles.code(ages, age)) & (RECENTS - 1)]);
  }

  int codeNew(byte[] letters, int length) {
    Letters.code(odds, spelling, letters, length, spellings.data);
    int word = spellings.finish();
    vocabulary.offer(Texts.valueOf(word));
    return note(word);
  }

  private int note(int word) {
    recents[++latest & (RECENTS - 1)] = word;
    return word;
  }

  void clear() {
    forget();
    spellings.clear();
    ages = odds.nibbles.allocate(RECENTS, 2);
    ranks = Numbers.allocate(odds);
    lengths = Numbers.allocate(odds);
    distances = Numbers.allocate(odds);
    spelling = Letters.allocate(odds);
  }

  private void forget() {
    vocabulary = new Vocabulary();
    Arrays.fill(recents, -1);
    latest = 0;
  }

  void save(Bytes out) {
    spellings.save(out);
    vocabulary.save(out);
    for (int cell : new int[] {ages, ranks, lengths, distances, spelling}) {
      out.putVarint(cell);
    }
  }

  void restore(ByteReader in) {
    forget();
    spellings.restore(in);
    vocabulary.restore(in);
    ages = in.getCount(Integer.MAX_VALUE);
    ranks = in.getCount(odds.size());
    lengths = in.getCount(odds.size());
    distances = in.getCount(odds.size());
    spelling = in.getCount(odds.size());
  }

  long memoryBytes() {
    return spellings.memoryBytes() + vocabulary.memoryBytes();
  }
}
