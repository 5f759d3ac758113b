package io.walpress.codec.text;

import io.walpress.codec.ByteReader;
import io.walpress.codec.Bytes;

/** A hash map from longs to ints, in which 0 means "absent". */
final class LongMap {
  private static final int MIN_CAPACITY = 4;
  private static final int QUICK_GROWTH_BELOW = 1 << 12;

  private long[] keys = new long[MIN_CAPACITY];
  private int[] values = new int[MIN_CAPACITY];
  private int size;

  int get(long key) {
    return values[placeOf(key)];
  }

  /** Sets a value, which is not 0. */
  void put(long key, int value) {
    int place = placeOf(key);
    size += values[place] == 0 ? 1 : 0;
    keys[place] = key;
    values[place] = value;
    if (size * 2 > keys.length) {
      grow();
    }
  }

  private int placeOf(long key) {
    int place = Hashes.place(Hashes.of(key), keys.length);
    while (values[place] != 0 && keys[place] != key) {
      place = (place + 1) & (keys.length - 1);
    }
    return place;
  }

  private void grow() {
    long[] oldKeys = keys;
    int[] oldValues = values;
    clear(keys.length * (keys.length < QUICK_GROWTH_BELOW ? 4 : 2));
    for (int i = 0; i < oldKeys.length; i++) {
      if (oldValues[i] != 0) {
        put(oldKeys[i], oldValues[i]);
      }
    }
  }

  int size() {
    return size;
  }

  void clear() {
    clear(MIN_CAPACITY);
  }

  private void clear(int capacity) {
    keys = new long[capacity];
    values = new int[capacity];
    size = 0;
  }

  void save(Bytes out) {
    out.putVarint(size);
    for (int i = 0; i < keys.length; i++) {
      if (values[i] != 0) {
        out.putLong(keys[i]);
        out.putInt(values[i]);
      }
    }
  }

  void restore(ByteReader in) {
    int count = in.getCount(in.remaining() / (Long.BYTES + Integer.BYTES));
    clear(Math.max(MIN_CAPACITY, 4 * Integer.highestOneBit(count)));
    for (int i = 0; i < count; i++) {
      put(in.getLong(), in.getInt());
    }
  }

  long memoryBytes() {
    return (long) (Long.BYTES + Integer.BYTES) * keys.length;
  }
}
