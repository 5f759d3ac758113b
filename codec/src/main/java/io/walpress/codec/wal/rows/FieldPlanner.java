package io.walpress.codec.wal.rows;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Finds a field's choices: exact ones for the values and differences that recur, then {@link
 * Ranges} for the rest. For one thread at a time.
 */
final class FieldPlanner {

  /** About what a choice takes in a plan, without its base. */
  static final int CHOICE_BITS = 16;

  /** A gain below this is what the best of many residuals shows by chance. */
  private static final float CHANCE_BITS = 8;

  /**
   * Favours patches over a prefix code where one value dominates: zstd shrinks patches that recur.
   */
  private static final float CODE_PENALTY_BITS = 2;

  private static final int MAX_EXACT = FieldSpec.MAX_CHOICES - Ranges.MAX_LEVELS - 2;
  private static final int ROUNDS = 3;
  private static final int SLOTS = 128;

  private final FieldSamples field;
  private final Ranges ranges;
  private final ChoiceList choices = new ChoiceList();

  // The distinct residuals of one source and how often each occurs, found through a hash table.
  private final byte[] slots = new byte[SLOTS];
  private final long[] distinct = new long[Sampler.MAX_SAMPLES];
  private final int[] counts = new int[Sampler.MAX_SAMPLES];
  private int distinctCount;

  private float planWeight;
  private boolean drifts;

  FieldPlanner(FieldSamples field) {
    this.field = field;
    this.ranges = new Ranges(field);
  }

  /**
   * The choices for the selected field, or none if patches are cheaper.
   *
   * @param planWeight the share of the plan's own size that the samples have to repay
   */
  List<Choice> plan(float planWeight) {
    this.planWeight = planWeight;
    int total = field.count;
    field.subtract(field.place);
    int changes = 0;
    int changeBits = 0;
    for (int i = 0; i < total; i++) {
      changes += field.residuals[i] == 0 ? 0 : 1;
      changeBits += Words.width(Words.zigzag(field.residuals[i]));
    }
    float patchBits =
        PlanCost.PATCH_BITS + Byte.SIZE / 2f + (float) changeBits / Math.max(changes, 1);
    choices.clear();
    if (surplus(changes) == 0 && total > 4) {
      return new ArrayList<>();
    }
    drifts = field.drifts();
    int closest = field.closestSource();
    for (int round = 0; round < ROUNDS && field.count > 0 && takeExact(sources(closest)); round++) {
      closest = field.count > 2 ? field.closestSource() : Choice.ZERO;
    }
    if (field.count > 0) {
      ranges.cover(sources(closest), total, planWeight, choices);
    }
    if (choices.size() > 2) {
      ranges.addEscape(choices);
    }
    float bits =
        choices.assignCodes()
            + (choices.commonestIsExact() ? total * CODE_PENALTY_BITS : 0)
            + choices.size() * CHOICE_BITS * planWeight;
    float bitsWithOneChoice =
        choices.bitsOfCommonest(total) + surplus(total - choices.commonestCount()) * patchBits;
    if (surplus(changes) * patchBits <= Math.min(bits, bitsWithOneChoice)) {
      return new ArrayList<>();
    }
    return bitsWithOneChoice < bits ? choices.onlyCommonest() : choices.toList();
  }

  /** One odd sample among few says little about how often that happens. */
  private static int surplus(int oddSamples) {
    return Math.max(oddSamples - 1, 0);
  }

  private int[] sources(int closest) {
    int[] all = {closest, field.place, Choice.ZERO};
    return Arrays.copyOfRange(all, closest == Choice.ZERO ? 1 : 0, drifts ? 2 : 3);
  }

  /** Adds the exact choices of the source that gains most by them. Tells whether there were any. */
  private boolean takeExact(int[] sources) {
    float rangeBits = Float.MAX_VALUE;
    for (int source : sources) {
      rangeBits = Math.min(rangeBits, bitsOfOneRange(source));
    }
    int best = -1;
    float bestGain = 0;
    for (int source : sources) {
      tally(source);
      float gain = 0;
      for (int i = 0; i < distinctCount; i++) {
        gain += Math.max(gain(i, rangeBits, field.count), 0);
      }
      if (gain > bestGain) {
        bestGain = gain;
        best = source;
      }
    }
    if (best < 0) {
      return false;
    }
    tally(best);
    int before = field.count;
    for (int i = 0; i < distinctCount && choices.size() < MAX_EXACT; i++) {
      if (gain(i, rangeBits, before) > 0) {
        choices.add(best, distinct[i], 0, field.remove(distinct[i]));
      }
    }
    return true;
  }

  /** The bits saved by giving a residual a choice of its own. One occurrence may be chance. */
  private float gain(int index, float rangeBits, int among) {
    int count = counts[index];
    if (count < 2) {
      return 0;
    }
    float toTellApart = Entropy.bits(count, among) + Entropy.bits(among - count, among);
    float inPlan = (CHOICE_BITS + Words.width(Words.zigzag(distinct[index]))) * planWeight;
    return count == among
        ? count * rangeBits + 1
        : (count - 1) * rangeBits - CHANCE_BITS - toTellApart - inPlan;
  }

  /** About what each of the samples that differ from the typical one would take in a range. */
  private float bitsOfOneRange(int source) {
    field.subtract(source);
    long typical = field.typicalResidual();
    int total = 0;
    int others = 0;
    for (int i = 0; i < field.count; i++) {
      int width = Words.width(Words.zigzag(field.residuals[i] - typical));
      total += width;
      others += Math.min(width, 1);
    }
    return others == 0 ? 0 : (float) total / others + 1.5f - Words.width(field.commonScale());
  }

  private void tally(int source) {
    field.subtract(source);
    Arrays.fill(slots, (byte) -1);
    distinctCount = 0;
    for (int i = 0; i < field.count; i++) {
      long residual = field.residuals[i];
      int slot = (int) ((residual * 0x9E3779B97F4A7C15L) >>> 57);
      while (slots[slot] >= 0 && distinct[slots[slot]] != residual) {
        slot = (slot + 1) % SLOTS;
      }
      if (slots[slot] < 0) {
        slots[slot] = (byte) distinctCount;
        distinct[distinctCount] = residual;
        counts[distinctCount++] = 0;
      }
      counts[slots[slot]]++;
    }
  }
}
