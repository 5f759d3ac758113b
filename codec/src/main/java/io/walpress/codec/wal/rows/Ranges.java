package io.walpress.codec.wal.rows;

import java.util.Arrays;

/**
 * Covers a field's samples with ranges that nest, so that small differences are cheap and no value
 * between the samples is left out. For one thread at a time.
 */
final class Ranges {
  static final int MAX_LEVELS = 6;

  /** How much wider than the widest range the last resort is. */
  private static final int ESCAPE_BITS = 7;

  /** What a row outside the first range counts for extra, since the encoder mispredicts it. */
  private static final float BRANCH_BITS = 2;

  private static final int WIDTHS = Choice.MAX_EXTRA_BITS + 1;

  /** Ranges that grow upwards from the anchor, or to both sides of it. */
  private record Nest(int source, long anchor, boolean centred, long widths, float bits) {
    long base(int width) {
      return centred ? anchor - (1L << width >> 1) : anchor;
    }
  }

  private final FieldSamples field;
  private final int[] histogram = new int[WIDTHS];
  private final int[] below = new int[WIDTHS + 1];
  private final int[] present = new int[WIDTHS];
  private final float[] cheapest = new float[WIDTHS + 1];
  private final long[] cheapestWidths = new long[WIDTHS + 1];
  private int scale;
  private int remainder;
  private long min;
  private long max;
  private int total;
  private float levelBits;

  Ranges(FieldSamples field) {
    this.field = field;
  }

  /** Adds choices for the selected samples, which are what is left of {@code allSamples}. */
  void cover(int[] sources, int allSamples, float planWeight, ChoiceList choices) {
    total = allSamples;
    levelBits = 2 * FieldPlanner.CHOICE_BITS * planWeight + 2;
    Nest best = nest(sources[0]);
    for (int i = 1; i < sources.length; i++) {
      best = cheaper(nest(sources[i]), best);
    }
    measure(best.source());
    int outside = tally(best.anchor(), best.centred());
    if (outside > field.count * 3 / 4) {
      choices.add(Choice.LOOSE, field.count);
      return;
    }
    if (outside == 0 && Long.bitCount(best.widths()) == 1) {
      addSingle(best.source(), choices);
      return;
    }
    int count = 0;
    int inner = -1;
    for (int width = 0; width < WIDTHS; width++) {
      count += histogram[width];
      if ((best.widths() >>> width & 1) != 0) {
        int ring = inner < 0 ? width : ringWidth(inner, width, best.centred());
        add(
            best.source(),
            best.base(width) + (ring < width ? 1L << ring : 0),
            ring,
            count,
            choices);
        inner = width;
        count = 0;
      }
    }
    if (outside > 0) {
      choices.add(Choice.LOOSE, outside);
    }
  }

  /** One range, with room on both sides for the values that so few samples will have missed. */
  private void addSingle(int source, ChoiceList choices) {
    long spread = max - min;
    int width = Words.width(spread + (spread >>> 1) / field.count * 3);
    if (width > Choice.MAX_EXTRA_BITS) {
      add(source, min, Choice.MAX_EXTRA_BITS, field.count, choices);
    } else if (width >= field.bits && scale == 1) {
      choices.add(Choice.ZERO, 0, field.bits, field.count);
    } else {
      long base = min - (Words.lowBits(width) - spread) / 2;
      long rounded = base >> Math.max(width - 5, 0) << Math.max(width - 5, 0);
      boolean fromZero = min >= 0 && base <= 0;
      add(
          source,
          fromZero ? 0 : rounded + Words.lowBits(width) >= max ? rounded : base,
          width,
          field.count,
          choices);
    }
  }

  /** Adds a range that is given in the units of {@link #measure}. */
  private void add(int source, long base, int width, int count, ChoiceList choices) {
    choices.add(source, base * scale + remainder, scale, width, count);
  }

  /** Adds a last resort, which among many choices costs the others little and saves patches. */
  void addEscape(ChoiceList choices) {
    Choice widest = choices.widest();
    int width =
        widest.extraBits() == 0
            ? 2 * Byte.SIZE
            : widest.extraBits() + Words.width(widest.scale() - 1) + ESCAPE_BITS;
    if (widest.isLoose() || widest.extraBits() >= field.bits) {
      return;
    }
    if (width >= field.bits) {
      choices.add(Choice.ZERO, 0, Math.min(field.bits, Choice.MAX_EXTRA_BITS), 0);
    } else if (widest.extraBits() > 0 && width <= Choice.MAX_EXTRA_BITS) {
      long middle = widest.base() + widest.scale() * (1L << widest.extraBits() >> 1);
      long half = 1L << width >> 1;
      choices.add(widest.source(), (Math.abs(middle) < half / 4 ? 0 : middle) - half, width, 0);
    } else if (field.bits == Long.SIZE) {
      choices.add(Choice.LOOSE, 0);
    }
  }

  private static Nest cheaper(Nest a, Nest b) {
    return a.bits() <= b.bits() ? a : b;
  }

  private Nest nest(int source) {
    measure(source);
    long floor = min >= 0 && min <= (max - min) / 16 ? 0 : min;
    long middle = median();
    long centre = Math.abs(middle) <= (max - min) / 64 ? 0 : middle;
    return cheaper(levels(source, floor, false), levels(source, centre, true));
  }

  /**
   * Leaves the residuals in units of their common scale. Any that do not share it are passed over.
   */
  private void measure(int source) {
    field.subtract(source);
    scale = field.commonScale();
    long typical = field.typicalResidual();
    remainder = Math.floorMod(typical, scale);
    for (int i = 0; scale > 1 && i < field.count; i++) {
      long residual = field.residuals[i];
      field.residuals[i] =
          Math.floorDiv((residual - typical) % scale == 0 ? residual : typical, scale);
    }
    min = Long.MAX_VALUE;
    max = Long.MIN_VALUE;
    for (int i = 0; i < field.count; i++) {
      min = Math.min(min, field.residuals[i]);
      max = Math.max(max, field.residuals[i]);
    }
  }

  /** The median of a few residuals. */
  private long median() {
    long[] few = new long[Math.min(field.count, 9)];
    for (int i = 0; i < few.length; i++) {
      few[i] = field.residuals[i * field.count / few.length];
    }
    Arrays.sort(few);
    return few[few.length / 2];
  }

  /** Counts the samples by the narrowest range that holds them. Returns how many none holds. */
  private int tally(long anchor, boolean centred) {
    Arrays.fill(histogram, 0);
    int outside = 0;
    for (int i = 0; i < field.count; i++) {
      long distance = field.residuals[i] - anchor;
      int width = Math.min(Words.width(centred ? Words.zigzag(distance) : distance), field.bits);
      if (width < WIDTHS) {
        histogram[width]++;
      } else {
        outside++;
      }
    }
    return outside;
  }

  /** An upward range that only doubles the one before it need not cover that one again. */
  private static int ringWidth(int inner, int outer, boolean centred) {
    return !centred && outer == inner + 1 ? inner : outer;
  }

  /** Chooses the widths that are worth a range of their own, by dynamic programming. */
  private Nest levels(int source, long anchor, boolean centred) {
    int outside = tally(anchor, centred);
    int widths = 0;
    for (int width = 0; width < WIDTHS; width++) {
      if (histogram[width] > 0) {
        below[widths + 1] = below[widths] + histogram[width];
        present[widths++] = width;
      }
    }
    for (int end = 1; end <= widths; end++) {
      cheapest[end] = Float.MAX_VALUE;
      for (int start = 0; start < end; start++) {
        int count = below[end] - below[start];
        float code = count == total ? 0 : Math.max(count, Entropy.bits(count, total));
        int width =
            start == 0
                ? present[end - 1]
                : ringWidth(present[start - 1], present[end - 1], centred);
        float branch = start == 0 ? 0 : BRANCH_BITS * count;
        float bits = cheapest[start] + code + count * width + levelBits + branch;
        if (bits < cheapest[end] && Long.bitCount(cheapestWidths[start]) < MAX_LEVELS) {
          cheapest[end] = bits;
          cheapestWidths[end] = cheapestWidths[start] | 1L << present[end - 1];
        }
      }
    }
    return new Nest(
        source,
        anchor,
        centred,
        cheapestWidths[widths],
        cheapest[widths] + outside * (Choice.LOOSE_BITS + 1));
  }
}
