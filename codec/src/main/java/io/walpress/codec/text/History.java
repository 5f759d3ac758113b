package io.walpress.codec.text;

import io.walpress.codec.ByteReader;
import io.walpress.codec.Bytes;
import java.util.Arrays;

/**
 * The latest values with their fields, in a ring, and a table that finds where a field last had a
 * given value. That is how a record is predicted from the previous one with the same id.
 */
final class History {
  static final int NOWHERE = -1;

  private static final int MIN_CAPACITY = 1 << 8;
  private static final int POSITION_BITS = 17;
  private static final int MAX_CAPACITY = 1 << POSITION_BITS;

  /** How far after a key its record may go on. */
  private static final int REACH = 48;

  private long[] values = new long[0];
  private char[] fields = new char[0];

  /** Each entry is 0, or a position below 15 more bits of its hash, the highest of them set. */
  private int[] table = new int[0];

  private int capacity;
  private int size;
  private int head;

  /** Appends a value, and returns where the field had it before, or {@link #NOWHERE}. */
  int add(int field, long value) {
    if (size == capacity && capacity < MAX_CAPACITY) {
      grow();
    }
    int position = head;
    values[position] = value;
    fields[position] = (char) field;
    head = (position + 1) & (capacity - 1);
    size = Math.min(size + 1, capacity);
    return index(field, value, position);
  }

  private int index(int field, long value, int position) {
    long hash = Hashes.of(value + ((long) field << 48));
    int place = Hashes.place(hash, capacity);
    int check = ((int) (hash >>> 32) << POSITION_BITS) | Integer.MIN_VALUE;
    int before = table[place] ^ check;
    table[place] = check | position;
    return before >>> POSITION_BITS == 0 ? before : NOWHERE;
  }

  private void grow() {
    capacity = Math.max(MIN_CAPACITY, Math.min(capacity * 4, MAX_CAPACITY));
    head = size;
    reindex();
  }

  private void reindex() {
    if (table.length < capacity) {
      values = Arrays.copyOf(values, capacity);
      fields = Arrays.copyOf(fields, capacity);
      table = new int[capacity];
    }
    Arrays.fill(table, 0, capacity, 0);
    for (int position = 0; position < size; position++) {
      index(fields[position], values[position], position);
    }
  }

  /** The field's first value within reach after that position, or {@link Source#NONE}. */
  long valueAfter(int position, int field) {
    if (position != NOWHERE) {
      for (int step = 1; step <= REACH; step++) {
        int at = (position + step) & (capacity - 1);
        if (at == head) {
          break;
        }
        if (fields[at] == field) {
          return values[at];
        }
      }
    }
    return Source.NONE;
  }

  int size() {
    return size;
  }

  /** The field of the value that came {@code age} before the latest. */
  int fieldAt(int age) {
    return fields[(head - 1 - age) & (capacity - 1)];
  }

  void clear() {
    capacity = 0;
    size = 0;
    head = 0;
  }

  void save(Bytes out) {
    out.putVarint(capacity);
    out.putVarint(size);
    out.putVarint(head);
    StoredArrays.put(out, values, capacity);
    StoredArrays.put(out, fields, capacity);
    StoredArrays.put(out, table, capacity);
  }

  void restore(ByteReader in) {
    capacity = in.getCount(MAX_CAPACITY);
    size = in.getCount(capacity);
    head = in.getCount(size);
    values = StoredArrays.get(in, values, capacity);
    fields = StoredArrays.get(in, fields, capacity);
    table = StoredArrays.get(in, table, capacity);
  }

  long memoryBytes() {
    return (long) (Long.BYTES + Character.BYTES + Integer.BYTES) * table.length;
  }
}
