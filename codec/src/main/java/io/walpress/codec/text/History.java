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
  private static final int POSITION_BITS = 16;
  private static final int MAX_CAPACITY = 1 << POSITION_BITS;

  private static final int MAX_TABLE = 1 << 15;

  /** How far after a key its record may go on. */
  private static final int REACH = 48;

  private long[] values = new long[0];
  private char[] fields = new char[0];

  /** Each entry is 0, or a position below 16 more bits of its hash, the highest of them set. */
  private int[] table = new int[0];

  private int capacity;
  private int tableSize;
  private boolean wrapped;
  private int head;

  /** Appends a value, and returns its position. */
  int add(int field, long value) {
    if (head == capacity) {
      makeRoom();
    }
    int position = head++;
    values[position] = value;
    fields[position] = (char) field;
    return position;
  }

  /** Notes where a field has a value, and returns where it had it before, or {@link #NOWHERE}. */
  int index(int field, long value, int position) {
    long hash = Hashes.of(value + ((long) field << 48));
    int place = Hashes.place(hash, tableSize);
    int check = ((int) (hash >>> 32) << POSITION_BITS) | Integer.MIN_VALUE;
    int before = table[place] ^ check;
    table[place] = check | position;
    return before >>> POSITION_BITS == 0 ? before : NOWHERE;
  }

  private void makeRoom() {
    if (capacity == MAX_CAPACITY) {
      head = 0;
      wrapped = true;
      return;
    }
    capacity = Math.max(MIN_CAPACITY, Math.min(capacity * 4, MAX_CAPACITY));
    if (values.length < capacity) {
      values = Arrays.copyOf(values, capacity);
      fields = Arrays.copyOf(fields, capacity);
    }
    if (tableSize < MAX_TABLE) {
      growTable();
    }
  }

  private void growTable() {
    tableSize = Math.min(capacity, MAX_TABLE);
    table = table.length < tableSize ? new int[tableSize] : table;
    Arrays.fill(table, 0, tableSize, 0);
    for (int position = 0; position < head; position++) {
      index(fields[position], values[position], position);
    }
  }

  /** The field's first value within reach after that position, or {@link Source#NONE}. */
  long valueAfter(int position, int field) {
    if (position == NOWHERE) {
      return Source.NONE;
    }
    int end = Math.min(position + 1 + REACH, position < head ? head : capacity);
    for (int at = position + 1; at < end; at++) {
      if (fields[at] == field) {
        return values[at];
      }
    }
    return Source.NONE;
  }

  int size() {
    return wrapped ? capacity : head;
  }

  /** The field of the value that came {@code age} before the latest. */
  int fieldAt(int age) {
    return fields[(head - 1 - age) & (capacity - 1)];
  }

  void clear() {
    capacity = 0;
    tableSize = 0;
    wrapped = false;
    head = 0;
  }

  void save(Bytes out) {
    out.putVarint(capacity);
    out.put(wrapped ? 1 : 0);
    out.putVarint(head);
    StoredArrays.put(out, values, capacity);
    StoredArrays.put(out, fields, capacity);
    StoredArrays.put(out, table, tableSize);
  }

  void restore(ByteReader in) {
    capacity = in.getCount(MAX_CAPACITY);
    tableSize = Math.min(capacity, MAX_TABLE);
    wrapped = in.get() == 1;
    head = in.getCount(capacity);
    values = StoredArrays.get(in, values, capacity);
    fields = StoredArrays.get(in, fields, capacity);
    table = StoredArrays.get(in, table, tableSize);
  }

  long memoryBytes() {
    return (long) (Long.BYTES + Character.BYTES) * values.length
        + (long) Integer.BYTES * table.length;
  }
}
