package io.walpress.codec.wal.rows;

/** Estimates what a plan would make of a table's samples. */
final class PlanCost {
  /** About what a patch takes beyond the difference itself. */
  static final int PATCH_BITS = 28;

  /** About what zstd takes for a loose byte. Plans of different shapes are not compared by it. */
  private static final int LOOSE_BITS = 2;

  private PlanCost() {}

  static float bitsPerRow(Plan plan, Sampler samples) {
    long bits = 0;
    for (int i = 0; i < samples.count; i++) {
      bits += bitsOfRow(plan, samples, i);
    }
    return (float) bits / samples.count;
  }

  private static int bitsOfRow(Plan plan, Sampler samples, int sample) {
    Table table = samples.table;
    int length = samples.length(sample);
    int head = plan.headOf(length);
    if (head < 0) {
      return length * LOOSE_BITS;
    }
    int bits = (length - head - plan.footBytes) * LOOSE_BITS;
    int at = samples.at(sample);
    int next = 0;
    for (int offset = -plan.footBytes; offset < head; offset += Long.BYTES) {
      int word = RowCoder.CONTEXT_WORDS + table.footWords + (offset >> 3);
      long wrong = samples.words[at + word] ^ samples.words[at + word + table.words()];
      for (;
          next < plan.specs.size() && plan.specs.get(next).place() / Long.BYTES <= word;
          next++) {
        FieldSpec spec = plan.specs.get(next);
        int fieldBits = bitsOfField(spec, samples, at);
        bits += Math.abs(fieldBits);
        wrong = fieldBits < 0 ? wrong | spec.maskInWord() : wrong & ~spec.maskInWord();
      }
      wrong &= Words.lowBytes(head - offset);
      bits += wrong == 0 ? 0 : PATCH_BITS + Words.width(wrong) - Long.numberOfTrailingZeros(wrong);
    }
    return bits;
  }

  /** The bits of the first choice that fits. If none does, the result is negative. */
  private static int bitsOfField(FieldSpec spec, Sampler samples, int at) {
    long value = samples.valueAt(at, spec.place());
    int previous = spec.place() + samples.table.words() * Long.BYTES;
    for (int i = 0; i < spec.choices().size(); i++) {
      Choice choice = spec.choices().get(i);
      long source =
          samples.valueAt(at, choice.source() == spec.place() ? previous : choice.source());
      if (choice.reaches((value - source - choice.base()) & Words.lowBytes(spec.bytes()))) {
        return choice.cost();
      }
    }
    return -1 - spec.choices().get(0).bits();
  }
}
