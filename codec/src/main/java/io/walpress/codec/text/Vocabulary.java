package io.walpress.codec.text;

import io.walpress.codec.ByteReader;
import io.walpress.codec.Bytes;
import java.util.Arrays;

/** Values in the order of how often they were used, so that a common one has a small rank. */
final class Vocabulary {
  static final int ABSENT = -1;

  /** Numbers rarely repeat, so beyond these, room for them has to be earned. */
  private static final int FREE_NUMBERS = 64;

  private static final int NUMBERS_PER_USE = 8;

  /** In the order of arrival. */
  private long[] values = new long[0];

  /** By rank, the count of uses above the value's place in {@link #values}. */
  private long[] ranking = new long[0];

  private int size;
  private int uses;

  /** By place the rank, and by value the place + 1. Only an encoder fills them. */
  private int[] ranks = new int[0];

  private final LongMap places = new LongMap();
  private int indexed;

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
      values = Arrays.copyOf(values, size * 2 + 4);
      ranking = Arrays.copyOf(ranking, values.length);
    }
    values[size] = value;
    ranking[size] = size;
    size++;
    return true;
  }

  /** Returns the value of that rank, and swaps it with the first that was used as often. */
  long use(int rank) {
    long entry = ranking[rank];
    int first = firstWithCount((int) (entry >>> 32), rank);
    put(ranking[first], rank);
    put(entry + (1L << 32), first);
    uses++;
    return values[(int) entry];
  }

  private int firstWithCount(int count, int rank) {
    if (rank == 0 || countAt(rank - 1) != count) {
      return rank;
    }
    int first = 0;
    for (int length = rank; length > 1; length -= length >> 1) {
      first += (length >> 1) & ((count - countAt(first + (length >> 1) - 1)) >> 31);
    }
    return first;
  }

  private int countAt(int rank) {
    return (int) (ranking[rank] >>> 32);
  }

  private void put(long entry, int rank) {
    ranking[rank] = entry;
    if ((int) entry < ranks.length) {
      ranks[(int) entry] = rank;
    }
  }

  /**
   * The value's rank, or {@link #ABSENT}. Most texts are only ever in the vocabulary of the field
   * that spelled them, where their home finds them without a map.
   */
  int rankOf(long value, Texts texts) {
    int home = texts.home(value);
    if (home < size && values[home] == value) {
      return rankOfPlace(home);
    }
    for (; indexed < size; indexed++) {
      if (texts.home(values[indexed]) != indexed) {
        places.put(values[indexed], indexed + 1);
      }
    }
    int place = places.get(value) - 1;
    return place < 0 ? ABSENT : rankOfPlace(place);
  }

  /** The rank of the value that was appended after that many others. */
  int rankOfPlace(int place) {
    if (ranks.length < size) {
      ranks = new int[values.length];
      Arrays.setAll(ranks, rank -> rank);
      for (int rank = 0; rank < size; rank++) {
        ranks[(int) ranking[rank]] = rank;
      }
    }
    return ranks[place];
  }

  void save(Bytes out) {
    out.putVarint(size);
    out.putVarint(uses);
    StoredArrays.put(out, values, size);
    StoredArrays.put(out, ranking, size);
  }

  void restore(ByteReader in) {
    size = in.getCount(in.remaining());
    uses = in.getCount(Integer.MAX_VALUE);
    values = StoredArrays.get(in, values, size);
    ranking = StoredArrays.get(in, ranking, size);
  }

  long memoryBytes() {
    return 2L * Long.BYTES * values.length
        + (long) Integer.BYTES * ranks.length
        + places.memoryBytes();
  }
}
