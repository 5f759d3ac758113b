package io.walpress.codec.text;

import io.walpress.codec.ByteReader;
import io.walpress.codec.Bytes;
import io.walpress.codec.DamagedException;
import java.util.Arrays;

/**
 * The model of free text, which is a list of items: words, copies of earlier text, and single
 * bytes. An item begins with a byte. One that is no letter stands for itself, which leaves the
 * letters to say what else comes.
 */
final class Words {
  static final int END = 'A';
  static final int COPY = 'B';

  /** A word's item is 'a' plus one of each of these three groups. */
  static final int RANKED = 0;

  static final int RECENT = 6;
  static final int NEW = 12;

  static final int LOWER = 0;
  static final int CAPITAL = 2;
  static final int UPPER = 4;

  static final int SPACED = 1;

  static final int MAX_WORD_BYTES = 32;
  static final int MIN_COPY_BYTES = 8;

  private static final int LETTER_BITS = 5;
  private static final int RECENT_BITS = 3;
  private static final int RECENTS = 1 << RECENT_BITS;

  /** The words, in lower case. */
  final Texts spellings = new Texts();

  private final Odds odds;
  private final Symbols symbols;
  private final int[] recents = new int[RECENTS];
  private Vocabulary vocabulary = new Vocabulary();
  private int latest;

  /** Where its cells begin: the tree of ages, and then three blocks of {@link Numbers}. */
  private int ages;

  private int ranks;
  private int lengths;
  private int distances;

  /** The field of the text being coded, and its last two items. */
  private int field;

  private int trail;

  Words(Odds odds, Symbols symbols) {
    this.odds = odds;
    this.symbols = symbols;
  }

  void begin(Field owner) {
    field = owner.id;
    trail = END << 8 | END;
  }

  int codeItem(int item) {
    int last = trail & 0xFF;
    int coded = symbols.given(Symbols.Use.ITEM, 0, last, field << 16 | trail).codeByte(item);
    trail = last << 8 | (Ascii.isDigit(coded) ? '0' : coded);
    return coded;
  }

  int codeCopyLength(int max, int length) {
    return MIN_COPY_BYTES
        + Numbers.codeCount(odds, lengths, max - MIN_COPY_BYTES, length - MIN_COPY_BYTES);
  }

  int codeCopyDistance(int max, int distance) {
    return 1 + Numbers.codeCount(odds, distances, max - 1, distance - 1);
  }

  int rankOf(int word) {
    return vocabulary.rankOf(Texts.valueOf(word));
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
    return note(recents[(latest - odds.codeTree(ages, RECENT_BITS, age)) & (RECENTS - 1)]);
  }

  int codeNew(byte[] letters, int length) {
    int before = 0;
    for (int i = 0; i <= MAX_WORD_BYTES; i++) {
      symbols.given(Symbols.Use.LETTER, before & 0x1F, before & 0x3FF, before & 0x7FFF);
      int letter = symbols.code(LETTER_BITS, i < length ? letters[i] - 'a' + 1 : 0);
      if (letter == 0 && i > 0) {
        int word = spellings.finish();
        vocabulary.offer(Texts.valueOf(word));
        return note(word);
      }
      spellings.data.put('a' + letter - 1);
      before = before << LETTER_BITS | letter;
    }
    throw new DamagedException("a word is too long");
  }

  private int note(int word) {
    recents[++latest & (RECENTS - 1)] = word;
    return word;
  }

  void clear() {
    forget();
    spellings.clear();
    ages = odds.allocate(RECENTS, 0);
    ranks = Numbers.allocate(odds);
    lengths = Numbers.allocate(odds);
    distances = Numbers.allocate(odds);
  }

  private void forget() {
    vocabulary = new Vocabulary();
    Arrays.fill(recents, -1);
    latest = 0;
  }

  void save(Bytes out) {
    spellings.save(out);
    vocabulary.save(out);
    for (int cell : new int[] {ages, ranks, lengths, distances}) {
      out.putVarint(cell);
    }
  }

  void restore(ByteReader in) {
    forget();
    spellings.restore(in);
    vocabulary.restore(in);
    ages = in.getCount(odds.size());
    ranks = in.getCount(odds.size());
    lengths = in.getCount(odds.size());
    distances = in.getCount(odds.size());
  }

  long memoryBytes() {
    return spellings.memoryBytes() + vocabulary.memoryBytes();
  }
}
