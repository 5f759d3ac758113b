package io.walpress.codec.text;

import io.walpress.codec.LittleEndian;
import java.util.Arrays;

/** Cuts free text into the items of {@link Words}. */
final class WordsEncoder {
  /** A shorter copy costs more than its words. */
  private static final int WORTHWHILE_COPY_BYTES = 20;

  /** A word of a lower rank is cheaper by that than as a recent one. */
  private static final int COMMON_WORDS = 48;

  private static final long EIGHT_LOWER = 0x0101010101010101L * Ascii.LOWER_CASE;
  private static final int MIN_TABLE = 1 << 9;
  private static final int MAX_TABLE = 1 << 15;

  private final Texts texts;
  private final Words words;
  final TextIndex index;
  private final byte[] letters = new byte[Letters.MAX_WORD_BYTES];

  /** By the hash of the bytes there, where in the stored texts an item began. */
  private int[] starts = new int[0];

  private int indexed;
  private int copyFrom;

  /** Whether a small word came last. Copies seldom begin there, and looking takes time. */
  private boolean inSentence;

  WordsEncoder(Model model) {
    texts = model.texts;
    words = model.words;
    index = new TextIndex(words.spellings);
  }

  /** Codes a text, stores it, and returns its id. */
  int encode(Field field, byte[] source, int from, int to) {
    int id = texts.add(source, from, to);
    byte[] data = texts.data.array();
    int end = texts.end(id);
    indexed += to - from;
    if (starts.length < MAX_TABLE && indexed >= 2 * starts.length) {
      growTable(data, 4 * indexed);
    }
    words.begin(field);
    for (int at = texts.start(id); at < end; ) {
      at = encodeItem(data, at, end);
    }
    words.codeKind(Words.END);
    return id;
  }

  private void growTable(byte[] data, int size) {
    int[] old = starts;
    starts = new int[Math.max(MIN_TABLE, Math.min(size, MAX_TABLE))];
    for (int start : old) {
      if (start != 0) {
        starts[place(data, start)] = start;
      }
    }
  }

  private int place(byte[] data, int at) {
    long hash = Hashes.of(LittleEndian.getLong(data, at));
    return Hashes.place(
        Hashes.of(hash, LittleEndian.getLong(data, at + Long.BYTES)), starts.length);
  }

  private int encodeItem(byte[] data, int at, int end) {
    int length = inSentence && data[at] == ' ' ? 0 : copyLength(data, at, end);
    inSentence = false;
    if (length >= WORTHWHILE_COPY_BYTES) {
      words.codeKind(Words.COPY);
      words.codeCopyLength(length, length);
      words.codeCopyDistance(at, at - copyFrom);
      return at + length;
    }
    int spaced = data[at] == ' ' && at + 1 < end ? Words.SPACED : 0;
    if (Ascii.isLetter(data[at + spaced])) {
      inSentence = spaced != 0 && Ascii.isLower(data[at + spaced]);
      return encodeWord(data, at + spaced, end, spaced);
    }
    words.codeKind(Words.BYTE);
    words.codeByte(data[at] & 0xFF);
    return at + 1;
  }

  /** How many bytes from here, in whole words, repeat those at {@link #copyFrom}. */
  private int copyLength(byte[] data, int at, int end) {
    if (end - at < WORTHWHILE_COPY_BYTES) {
      return 0;
    }
    int place = place(data, at);
    copyFrom = starts[place];
    starts[place] = at;
    if (copyFrom == at || data[copyFrom] != data[at]) {
      return 0;
    }
    int length = Arrays.mismatch(data, copyFrom, copyFrom + end - at, data, at, end);
    if (length < 0) {
      return end - at;
    }
    while (length > 0
        && Ascii.isLetter(data[at + length - 1])
        && Ascii.isLower(data[at + length])) {
      length--;
    }
    return length;
  }

  private int encodeWord(byte[] data, int start, int limit, int spaced) {
    int end = wordEnd(data, start, Math.min(limit, start + Letters.MAX_WORD_BYTES));
    int length = end - start;
    for (int i = 0; i < length; i += Long.BYTES) {
      LittleEndian.putLong(letters, i, Ascii.eightBytes(data, start + i) | EIGHT_LOWER);
    }
    int style = spaced + letterCase(data, start, end);
    int word = index.find(letters, 0, length);
    int rank = word == TextIndex.ABSENT ? Vocabulary.ABSENT : words.rankOf(word);
    int age = rank < COMMON_WORDS ? -1 : words.ageOf(word);
    if (age >= 0) {
      words.codeKind(style + Words.RECENT);
      words.codeRecent(age);
    } else if (rank >= 0) {
      words.codeKind(style + Words.RANKED);
      words.codeRanked(rank);
    } else {
      words.codeKind(style + Words.NEW);
      index.addSought(words.codeNew(letters, length));
    }
    return end;
  }

  /** A word is a letter and then only small ones, or only capitals: so camelCase is two. */
  private static int wordEnd(byte[] data, int start, int limit) {
    int end = start + 1;
    if (Ascii.isUpper(data[start]) && end < limit && Ascii.isUpper(data[end])) {
      while (end < limit && Ascii.isUpper(data[end])) {
        end++;
      }
      return end < limit && Ascii.isLower(data[end]) ? end - 1 : end;
    }
    while (end < limit && Ascii.isLower(data[end])) {
      end++;
    }
    return end;
  }

  private static int letterCase(byte[] data, int start, int end) {
    if (Ascii.isLower(data[start])) {
      return Words.LOWER;
    }
    return end - start > 1 && Ascii.isUpper(data[end - 1]) ? Words.UPPER : Words.CAPITAL;
  }

  long memoryBytes() {
    return index.memoryBytes() + (long) Integer.BYTES * starts.length;
  }
}
