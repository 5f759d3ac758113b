package io.walpress.codec.text;

/** Lets an encoder find texts by their content. Of equal ones it finds the last added. */
final class TextIndex {
  static final int ABSENT = -1;

  private static final int MIN_CAPACITY = 32;
  private static final int QUICK_GROWTH_BELOW = 1 << 15;

  private final Texts texts;

  /** Each entry is 0, or the high half of a text's hash above its id + 1. */
  private long[] table = new long[MIN_CAPACITY];

  private int size;

  /** The hash of the text that was last sought, and where it is or would go. */
  private long hash;

  private int place;

  TextIndex(Texts texts) {
    this.texts = texts;
  }

  /** The id of the text, or {@link #ABSENT}. */
  int find(byte[] data, int from, int to) {
    hash = Hashes.of(data, from, to);
    place = placeOf(data, from, to);
    return (int) table[place] - 1;
  }

  void add(int id) {
    find(texts.data.array(), texts.start(id), texts.end(id));
    addSought(id);
  }

  /** Adds the text that {@link #find} was last asked for, if none has been added since. */
  void addSought(int id) {
    table[place] = (hash >>> 32 << 32) | (id + 1);
    if (++size * 2 > table.length) {
      grow();
    }
  }

  private int placeOf(byte[] data, int from, int to) {
    for (int at = Hashes.place(hash, table.length); ; at = next(at)) {
      long entry = table[at];
      if (entry == 0
          || ((entry ^ hash) >>> 32 == 0 && texts.holds((int) entry - 1, data, from, to))) {
        return at;
      }
    }
  }

  private int next(int at) {
    return (at + 1) & (table.length - 1);
  }

  private void grow() {
    long[] old = table;
    table = new long[old.length * (old.length < QUICK_GROWTH_BELOW ? 4 : 2)];
    for (long entry : old) {
      if (entry != 0) {
        int at = Hashes.place(entry, table.length);
        while (table[at] != 0) {
          at = next(at);
        }
        table[at] = entry;
      }
    }
  }

  void addAll() {
    for (int id = 0; id < texts.count(); id++) {
      add(id);
    }
  }

  /** Becomes a copy of an index of the same texts. */
  void copy(TextIndex other) {
    table = other.table.clone();
    size = other.size;
  }

  long memoryBytes() {
    return (long) Long.BYTES * table.length;
  }
}
