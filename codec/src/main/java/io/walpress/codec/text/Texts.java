package io.walpress.codec.text;

import io.walpress.codec.ByteReader;
import io.walpress.codec.Bytes;
import io.walpress.codec.DamagedException;
import java.util.Arrays;

/**
 * Byte strings, stored end to end and numbered from 0.
 *
 * <p>The model deals in <i>values</i>, which are longs. A number is its own value, and smaller than
 * 2^62; a text's value is 2^62 plus its id.
 */
final class Texts {
  private static final long FIRST_VALUE = 1L << 62;

  /** The value of a text that was not stored. */
  static final long DROPPED = Long.MAX_VALUE;

  /** Beyond what one line can add to a model that is not yet full. */
  private static final int MAX_BYTES = 16 << 20;

  /** The texts, and after them the one being written. */
  final Bytes data = new Bytes();

  /** Text i lies from {@code bounds[i]} to {@code bounds[i + 1]}. */
  private int[] bounds = new int[1];

  private int count;

  /** By id. Only an encoder fills it. */
  private int[] homes = new int[0];

  static long valueOf(int id) {
    return FIRST_VALUE + id;
  }

  static boolean isText(long value) {
    return value >= FIRST_VALUE;
  }

  boolean has(long value) {
    return value >= FIRST_VALUE && value < FIRST_VALUE + count;
  }

  int idOf(long value) {
    if (!has(value)) {
      throw new DamagedException("it refers to a text that it never stored");
    }
    return (int) (value - FIRST_VALUE);
  }

  /** Where a value may be in the vocabulary of the field that spelled it. Only a hint. */
  int home(long value) {
    long id = value - FIRST_VALUE;
    return id >= 0 && id < homes.length ? homes[(int) id] : 0;
  }

  void setHome(int id, int place) {
    if (id >= homes.length) {
      homes = Arrays.copyOf(homes, bounds.length);
    }
    homes[id] = place;
  }

  int count() {
    return count;
  }

  int start(int id) {
    return bounds[id];
  }

  int end(int id) {
    return bounds[id + 1];
  }

  int length(int id) {
    return end(id) - start(id);
  }

  int add(byte[] source, int from, int to) {
    data.put(source, from, to - from);
    return finish();
  }

  /** Makes a text of what was appended to {@link #data} since the last one, and returns its id. */
  int finish() {
    if (data.size() > MAX_BYTES) {
      throw new DamagedException("it stores texts without end");
    }
    if (count + 1 == bounds.length) {
      bounds = Arrays.copyOf(bounds, bounds.length * 3 / 2 + 16);
    }
    bounds[count + 1] = data.size();
    return count++;
  }

  boolean holds(int id, byte[] source, int from, int to) {
    byte[] stored = data.array();
    int start = start(id);
    int length = to - from;
    if (end(id) - start != length) {
      return false;
    }
    long differing = Ascii.eightBytes(stored, start) ^ Ascii.eightBytes(source, from);
    return length <= Long.BYTES
        ? Long.numberOfTrailingZeros(differing) >= length * Byte.SIZE
        : differing == 0 && Arrays.equals(stored, start, start + length, source, from, to);
  }

  void copyTo(int id, Bytes out) {
    out.put(data.array(), start(id), length(id));
  }

  void clear() {
    data.clear();
    count = 0;
    homes = new int[0];
  }

  void save(Bytes out) {
    out.putVarint(count);
    for (int id = 0; id < count; id++) {
      out.putVarint(length(id));
    }
    out.put(data);
  }

  void restore(ByteReader in) {
    homes = new int[0];
    count = in.getCount(in.remaining());
    bounds = bounds.length > count ? bounds : new int[count + 1];
    for (int id = 0; id < count; id++) {
      bounds[id + 1] = bounds[id] + in.getCount(MAX_BYTES - bounds[id]);
    }
    data.clear();
    data.put(in.array(), in.take(bounds[count]), bounds[count]);
  }

  long memoryBytes() {
    return data.memoryBytes() + (long) Integer.BYTES * (bounds.length + homes.length);
  }
}
