package io.walpress.codec.text;

/** Lets an encoder find texts by their content. Of equal ones it finds the last added. */
final class TextIndex {
  static final int ABSENT = -1;

  private static final int MIN_CAPACITY = 16;

  private final Texts texts;

  /** Each entry is 0, or the high half of a text's hash above its id + 1. */
  private long[] table = new long[MIN_CAPACITY];

  private int size;

  TextIndex(Texts texts) {
    this.texts = texts;
  }

  /** The id of the text, or {@link #ABSENT}. */
  int find(byte[] data, int from, int to) {
    return (int) table[placeOf(Hashes.of(data, from, to), data, from, to)] - 1;
  }

  void add(int id) {
    byte[] data = texts.data.array();
    long hash = Hashes.of(data, texts.start(id), texts.end(id));
    table[placeOf(hash, data, texts.start(id), texts.end(id))] = (hash >>> 32 << 32) | (id + 1);
    if (++size * 2 > table.length) {
      grow();
    }
  }

  private int placeOf(long hash, byte[] data, int from, int to) {
    for (int place = Hashes.place(hash, table.length); ; place = next(place)) {
      long entry = table[place];
      if (entry == 0
          || ((entry ^ hash) >>> 32 == 0 && texts.holds((int) entry - 1, data, from, to))) {
        return place;
      }
    }
  }

  private int next(int place) {
    return (place + 1) & (table.length - 1);
  }

  private void grow() {
    long[] old = table;
    table = new long[old.length * 2];
    for (long entry : old) {
      if (entry != 0) {
        int place = Hashes.place(entry, table.length);
        while (table[place] != 0) {
          place = next(place);
        }
        table[place] = entry;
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
