package io.walpress.codec.text;

import io.walpress.codec.ByteReader;
import io.walpress.codec.DamagedException;

/**
 * Where a rule looks for a value. A source is an int, from the lowest bit up:
 *
 * <pre>
 * kind (2)  age (3)  scale (3)  field (12)  addend field (12)
 * </pre>
 *
 * <p>The scale multiplies or divides by a power of 1,000, which relates one time in several units.
 */
final class Source {
  /** No value, which no number and no text has. */
  static final long NONE = Long.MIN_VALUE;

  /** The number 0, or no source at all. */
  static final int ZERO = 0;

  /** The slot's own last value. */
  static final int OWN = 1;

  private static final int RECENT = 2;
  private static final int RECORD = 3;

  private static final int FIRST_DIVISOR = 4;
  private static final long[] FACTORS = {1, 1_000, 1_000_000, 1_000_000_000};

  private static final int FIELD_MASK = 0xFFF << 8;

  /** The scale that instead says "minus the addend". */
  private static final int SUBTRACTED = 7;

  private Source() {}

  /** A recent value of a field, scaled. */
  static int recent(int field, int age, int scale) {
    return RECENT | age << 2 | scale << 5 | field << 8;
  }

  /** The value that the slot's field had when the key field last had the value that it has now. */
  static int record(int keyField) {
    return RECORD | keyField << 8;
  }

  /** A plain source plus or minus the latest value of a field other than 0. */
  static int sum(int source, int addend, boolean subtracted) {
    return source | addend << 20 | (subtracted ? SUBTRACTED << 5 : 0);
  }

  /** Whether it has neither scale nor addend. */
  static boolean isPlain(int source) {
    return scale(source) == 0 && addend(source) == 0;
  }

  static boolean namesField(int source) {
    return (source & 3) >= RECENT;
  }

  static boolean isRecent(int source) {
    return (source & 3) == RECENT;
  }

  static boolean isRecord(int source) {
    return (source & 3) == RECORD;
  }

  static int field(int source) {
    return (source & FIELD_MASK) >>> 8;
  }

  static int addend(int source) {
    return source >>> 20;
  }

  private static int scale(int source) {
    return (source >>> 5) & 7;
  }

  static int restore(ByteReader in, Model model) {
    int source = in.getInt();
    if (Math.max(field(source), addend(source)) >= model.fieldCount()) {
      throw new DamagedException("a source names a field that does not exist");
    }
    return source;
  }

  /** The source's value for a slot that is about to be coded, or {@link #NONE}. */
  static long predict(int source, Slot slot, Model model) {
    if ((source & ~FIELD_MASK) == RECENT) {
      return model.field(field(source)).last;
    }
    long value =
        switch (source & 3) {
          case ZERO -> 0;
          case OWN -> slot.last;
          case RECENT -> model.field(field(source)).recent((source >>> 2) & 7);
          default -> model.history.valueAfter(model.field(field(source)).seenAt, slot.field.id);
        };
    return isPlain(source) || value == NONE ? value : adjust(value, source, model);
  }

  private static long adjust(long value, int source, Model model) {
    if (addend(source) == 0) {
      return scaled(value, scale(source));
    }
    long addend = model.field(addend(source)).last;
    return scale(source) == SUBTRACTED ? value - addend : value + addend;
  }

  /** The scale that multiplies by 1,000 to the given power, or 0 if there is none. */
  static int scaleFor(int power) {
    return Math.abs(power) >= FACTORS.length ? 0 : power >= 0 ? power : FIRST_DIVISOR - 1 - power;
  }

  static long scaled(long value, int scale) {
    return scale < FIRST_DIVISOR
        ? value * FACTORS[scale]
        : value / FACTORS[scale - FIRST_DIVISOR + 1];
  }
}
