package io.walpress.codec.text;

import io.walpress.codec.ByteReader;
import io.walpress.codec.Bytes;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Values in the order of how often they were used, so that a common one has a small rank. */
final class Vocabulary {
  static final int ABSENT = -1;

  /** Numbers rarely repeat, so beyond these, room for them has to be earned. */
  private static final int FREE_NUMBERS = 64;

  private static final int NUMBERS_PER_USE = 8;

  private long[] values = new long[0];
  private int[] counts = new int[0];
  private int size;
  private int uses;

  /** From value to rank + 1. Only an encoder asks for it. */
  private @Nullable LongMap ranks;

  int size() {
    return size;
  }

  /** Appends the value if there is room for it, and returns whether there was. */
  boolean offer(long value) {
    if (value == Texts.DROPPED
        || (!Texts.isText(value) && size >= FREE_NUMBERS + (long) NUMBERS_PER_USE * uses)) {
      return false;
    }
    if (size == values.length) {
      values = Arrays.copyOf(values, size * 3 / 2 + 4);
      counts = Arrays.copyOf(counts, values.length);
    }
    counts[size] = 0;
    place(value, size++);
    return true;
  }

  /** Returns the value of that rank, and swaps it with the first that was used as often. */
  long use(int rank) {
    long value = values[rank];
    int first = firstWithCountOf(rank);
    if (first != rank) {
      place(values[first], rank);
      place(value, first);
    }
    counts[first]++;
    uses++;
    return value;
  }

  private int firstWithCountOf(int rank) {
    int count = counts[rank];
    if (rank == 0 || counts[rank - 1] != count) {
      return rank;
    }
    int first = 0;
    for (int length = rank; length > 1; length -= length / 2) {
      first += (length / 2) & ((count - counts[first + length / 2 - 1]) >> 31);
    }
    return first;
  }

  private void place(long value, int rank) {
    values[rank] = value;
    if (ranks != null) {
      ranks.put(value, rank + 1);
    }
  }

  /** The value's rank, or {@link #ABSENT}. */
  int rankOf(long value) {
    if (ranks == null) {
      ranks = new LongMap();
      for (int rank = size - 1; rank >= 0; rank--) {
        ranks.put(values[rank], rank + 1);
      }
    }
    return ranks.get(value) - 1;
  }

  void save(Bytes out) {
    out.putVarint(size);
    out.putVarint(uses);
    StoredArrays.put(out, values, size);
    StoredArrays.put(out, counts, size);
  }

  void restore(ByteReader in) {
    size = in.getCount(in.remaining());
    uses = in.getCount(Integer.MAX_VALUE);
    values = StoredArrays.get(in, values, size);
    counts = StoredArrays.get(in, counts, size);
  }

  long memoryBytes() {
    long entries = (long) (Long.BYTES + Integer.BYTES) * values.length;
    return entries + (ranks == null ? 0 : ranks.memoryBytes());
  }
}
