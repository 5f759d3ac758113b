package io.walpress.codec.wal.rows;

import org.jspecify.annotations.Nullable;

/**
 * The fields of one word that take no bits, because they are constant or count in fixed steps. They
 * are applied together, before a row's other fields. Immutable.
 */
final class Stride {
  static final Stride NONE = new Stride(0, -1, 0, null);

  final int word;
  private final long keep;
  private final long add;
  final @Nullable Stride next;

  private Stride(int word, long keep, long add, @Nullable Stride next) {
    this.word = word;
    this.keep = keep;
    this.add = add;
    this.next = next;
  }

  long apply(long value) {
    return (value & keep) + add;
  }

  static boolean suits(FieldSpec spec) {
    Choice first = spec.choices().get(0);
    return first.cost() == 0 && (first.source() == Choice.ZERO || first.source() == spec.place());
  }

  /** Puts a field that {@link #suits} before a chain of strides for its own and later words. */
  static Stride prepend(FieldSpec spec, Table table, @Nullable Stride chain) {
    Choice only = spec.choices().get(0);
    int word = table.wordOf(spec.place());
    long keep = only.source() == Choice.ZERO ? ~spec.maskInWord() : -1;
    long add = only.base() << spec.shift();
    if (only.source() == Choice.ZERO) {
      add &= spec.maskInWord();
    }
    return chain != null && chain.word == word
        ? new Stride(word, keep & chain.keep, add + chain.add, chain.next)
        : new Stride(word, keep, add, chain);
  }

  static void applyAll(@Nullable Stride first, long[] state, int times) {
    for (Stride stride = first; stride != null; stride = stride.next) {
      long value = state[stride.word];
      for (int i = 0; i < times; i++) {
        value = stride.apply(value);
      }
      state[stride.word] = value;
    }
  }

  static void applyAll(@Nullable Stride first, long[] state) {
    for (Stride stride = first; stride != null; stride = stride.next) {
      state[stride.word] = stride.apply(state[stride.word]);
    }
  }
}
