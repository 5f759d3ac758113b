package io.walpress.codec.wal.rows;

import java.util.List;

/**
 * Cuts one word of a table's rows into fields, by halving it for as long as a rough estimate says
 * that pays. For one thread at a time.
 */
final class WordPlanner {
  /** What a field costs each row beyond its information: a prefix code is never exact, and time. */
  private static final float FIELD_BITS = 1.25f;

  private final FieldSamples field = new FieldSamples();
  private final FieldPlanner fieldPlanner = new FieldPlanner(field);
  private final int[] places = new int[Long.BYTES];
  private final int[] widths = new int[Long.BYTES];
  private int cuts;
  private long changed;
  private boolean estimateIsRelative;
  private @org.jspecify.annotations.Nullable Sampler samples;

  void begin(Sampler sampler) {
    samples = sampler;
    field.begin(sampler);
  }

  /**
   * Adds the fields within the first {@code bytes} of a word of the slot, and returns about how
   * many bits they take in each row.
   */
  float plan(int slotWord, int bytes, List<Field.Spec> fields) {
    Sampler sampler = java.util.Objects.requireNonNull(samples);
    changed = field.beginWord(sampler, slotWord) & Words.lowBytes(bytes);
    cuts = 0;
    int place = Table.SLOT_PLACE + slotWord * Long.BYTES;
    float bits = cut(place, Long.BYTES, place + bytes);
    for (int i = 0; i < cuts; i++) {
      field.beginField(places[i], widths[i]);
      List<Choice> choices = fieldPlanner.plan((float) sampler.count / sampler.horizon());
      if (!choices.isEmpty()) {
        fields.add(new Field.Spec(places[i], widths[i], choices));
      }
    }
    return bits;
  }

  /** Notes the best fields for these bytes, none reaching past {@code end}; returns their cost. */
  private float cut(int place, int bytes, int end) {
    if (!changes(place, bytes)) {
      return 0;
    }
    int half = bytes / 2;
    float whole = Float.MAX_VALUE;
    if (place + bytes <= end && (bytes == 1 || changes(place, half))) {
      whole = estimate(place, bytes);
    }
    // A difference should have room for its carry, even if no sample shows one.
    float preference = estimateIsRelative ? 0.3f : -0.01f;
    int before = cuts;
    if (bytes > 1 && whole > FIELD_BITS) {
      float halves = cut(place, half, end) + cut(place + half, half, end);
      if (halves + preference < whole) {
        return halves;
      }
    }
    places[before] = place;
    widths[before] = bytes;
    cuts = before + 1;
    return whole;
  }

  private boolean changes(int place, int bytes) {
    return (changed >>> (place * Byte.SIZE) & Words.lowBytes(bytes)) != 0;
  }

  private float estimate(int place, int bytes) {
    field.beginField(place, bytes);
    float relative = spread(place);
    if (relative > 0.5f) {
      int closest = field.closestSource();
      if (closest != Choice.ZERO) {
        relative = Math.min(relative, spread(closest));
      }
    }
    float absolute = relative > 0 ? spread(Choice.ZERO) : 0;
    estimateIsRelative = relative <= absolute;
    float bits = Math.min(relative, absolute);
    return FIELD_BITS + (bits > Choice.MAX_EXTRA_BITS - 4 ? 2 * Long.SIZE : bits);
  }

  /** The mean bits of a residual's distance from the typical one. Recent ones come cheap. */
  private float spread(int source) {
    field.subtract(source);
    long typical = field.typicalResidual();
    long recent = typical;
    long older = typical;
    int total = 0;
    for (int i = 0; i < field.count; i++) {
      long residual = field.residuals[i];
      int width = Words.width(Words.zigzag(residual - typical));
      if (residual == recent || residual == older) {
        total += Math.min(width, 2);
      } else if (width > 0) {
        total += width + 1;
        older = recent;
        recent = residual;
      }
    }
    return (float) total / field.count;
  }
}
