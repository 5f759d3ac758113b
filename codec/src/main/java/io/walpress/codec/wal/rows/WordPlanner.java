package io.walpress.codec.wal.rows;

import java.util.Arrays;
import java.util.List;

/**
 * Cuts one word of a table's rows into the fields that a rough estimate finds cheapest. For one
 * thread at a time.
 */
final class WordPlanner {
  /** What a field costs each row beyond its information: a prefix code is never exact, and time. */
  private static final float FIELD_BITS = 2;

  /** A difference should have room for its carry, even if no sample shows one. */
  private static final float CARRY_BITS = 0.3f;

  private static final int ESTIMATE_SAMPLES = 22;
  private static final float UNKNOWN = -1;

  private final FieldSamples field = new FieldSamples();
  private final FieldPlanner fieldPlanner = new FieldPlanner(field);

  // By byte of the word: the cost from there on, and the width of the field there, if any.
  private final float[] costs = new float[Long.BYTES];
  private final int[] widths = new int[Long.BYTES];

  private long changed;
  private int wordPlace;
  private int wordBytes;
  private boolean estimateIsRelative;

  void begin(Sampler samples) {
    field.begin(samples);
  }

  /**
   * Adds the fields within the first {@code bytes} of a word of the slot, and returns about how
   * many bits they take in each row.
   */
  float plan(Sampler samples, int slotWord, int bytes, List<FieldSpec> fields) {
    changed = field.beginWord(samples, slotWord) & Words.lowBytes(bytes);
    if (changed == 0) {
      return 0;
    }
    wordPlace = Table.SLOT_PLACE + slotWord * Long.BYTES;
    wordBytes = Math.min(bytes, Long.BYTES);
    Arrays.fill(costs, UNKNOWN);
    float bits = costFrom(0);
    for (int at = 0; at < wordBytes; at += Math.max(widths[at], 1)) {
      if (widths[at] > 0) {
        field.beginField(wordPlace + at, widths[at], Sampler.MAX_SAMPLES);
        List<Choice> choices = fieldPlanner.plan((float) samples.count / samples.horizon());
        if (!choices.isEmpty()) {
          fields.add(new FieldSpec(wordPlace + at, widths[at], choices));
        }
      }
    }
    return bits;
  }

  /** The cost of the best fields from that byte on, which it notes in {@link #widths}. */
  private float costFrom(int at) {
    if (at >= wordBytes) {
      return 0;
    }
    if (costs[at] == UNKNOWN) {
      widths[at] = 0;
      costs[at] = changes(at, 1) ? Float.MAX_VALUE : costFrom(at + 1);
      for (int width = Long.BYTES; width > 0; width /= 2) {
        if (mayBeField(at, width) && consider(at, width)) {
          break;
        }
      }
    }
    return costs[at];
  }

  /** Numbers are aligned, except for the two-byte digits of a decimal after its length byte. */
  private boolean mayBeField(int at, int width) {
    boolean aligned = at % width == 0 || (width == Short.BYTES && changes(at + 1, 1));
    return aligned && at + width <= wordBytes && changes(at, Math.max(width / 2, 1));
  }

  /** Takes the field if it is the best so far. Tells whether it leaves nothing to gain. */
  private boolean consider(int at, int width) {
    float bits = estimate(wordPlace + at, width);
    float bias =
        Integer.numberOfTrailingZeros(width) * (estimateIsRelative ? -CARRY_BITS / 3 : 0.01f);
    float cost = FIELD_BITS + bits + bias + costFrom(at + width);
    if (cost < costs[at]) {
      costs[at] = cost;
      widths[at] = width;
    }
    return bits == 0;
  }

  private boolean changes(int at, int bytes) {
    return ((changed >>> (at * Byte.SIZE)) & Words.lowBytes(bytes)) != 0;
  }

  private float estimate(int place, int bytes) {
    field.beginField(place, bytes, ESTIMATE_SAMPLES);
    float relative = spread(place);
    if (relative > 0.5f) {
      int closest = field.closestSource();
      if (closest != Choice.ZERO) {
        relative = Math.min(relative, spread(closest));
      }
    }
    float absolute = relative > 0 && !field.drifts() ? spread(Choice.ZERO) : relative;
    estimateIsRelative = relative <= absolute;
    return Math.min(relative, absolute);
  }

  /** The mean bits of a residual's distance from the typical one. Recent ones come cheap. */
  private float spread(int source) {
    field.subtract(source);
    long typical = field.typicalResidual();
    int free = Words.width(field.commonScale()) - 1;
    long recent = typical;
    long older = typical;
    int total = 0;
    for (int i = 0; i < field.count; i++) {
      long residual = field.residuals[i];
      int width =
          Math.max(
              Words.width(Words.zigzag(residual - typical)) - free, residual == typical ? 0 : 1);
      boolean repeats = width == 0 || residual == recent || residual == older;
      total +=
          repeats
              ? Math.min(width, 2)
              : width > Choice.MAX_EXTRA_BITS ? Choice.LOOSE_BITS : width + 1;
      older = repeats ? older : recent;
      recent = repeats ? recent : residual;
    }
    return (float) total / field.count;
  }
}
