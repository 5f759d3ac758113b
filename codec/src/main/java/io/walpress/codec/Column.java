package io.walpress.codec;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One field of each record in a batch: their bytes end to end, and their lengths. For one thread at
 * a time.
 */
public final class Column {
  /** The length of a null entry, which is not an empty one. */
  public static final int NULL = -1;

  private final Bytes data = new Bytes();
  private int[] lengths = new int[0];
  private int count;

  public Bytes data() {
    return data;
  }

  public int count() {
    return count;
  }

  /** The entry's length, or {@link #NULL}. */
  public int length(int index) {
    return lengths[index];
  }

  public void add(byte @Nullable [] entry) {
    if (entry == null) {
      addLength(NULL);
    } else {
      add(entry, 0, entry.length);
    }
  }

  public void add(byte[] source, int from, int length) {
    data.put(source, from, length);
    addLength(length);
  }

  /** Counts an entry whose bytes the caller appends to {@link #data}, before or after. */
  public void addLength(int length) {
    if (count == lengths.length) {
      lengths = Arrays.copyOf(lengths, count * 2 + 8);
    }
    lengths[count++] = length;
  }

  /** The sum of the entries' lengths. */
  public long totalLength() {
    long total = 0;
    for (int i = 0; i < count; i++) {
      total += Math.max(lengths[i], 0);
    }
    return total;
  }

  /**
   * Appends the lengths in their plain form: a varint of (length + 1) * 2, plus 1 if a second
   * varint says how often that length repeats. A column of nulls so takes a few bytes.
   */
  public void writeLengths(Bytes out) {
    for (int i = 0; i < count; ) {
      int length = lengths[i++];
      int repeats = 0;
      for (; i < count && lengths[i] == length; i++) {
        repeats++;
      }
      out.putVarint((length + 1L) * 2 + Math.min(repeats, 1));
      if (repeats > 0) {
        out.putVarint(repeats - 1);
      }
    }
  }

  /** Undoes {@link #writeLengths} on an empty column, and returns their sum. */
  public int readLengths(ByteReader in, int records, int maxBytes) {
    long total = 0;
    while (count < records) {
      int code = in.getCount(maxBytes * 2 + 3);
      int length = code / 2 - 1;
      int times = code % 2 == 0 ? 1 : 2 + in.getCount(records - count - 2);
      for (int i = 0; i < times; i++) {
        addLength(length);
      }
      total += (long) times * Math.max(length, 0);
    }
    if (total > maxBytes) {
      throw new DamagedException("its records are longer than its header says");
    }
    return (int) total;
  }

  public void clear() {
    data.clear();
    count = 0;
  }

  public long memoryBytes() {
    return data.memoryBytes() + (long) Integer.BYTES * lengths.length;
  }
}
