package io.walpress.codec.text;

import io.walpress.codec.ByteReader;
import io.walpress.codec.Bytes;

/** A source that an encoder watches for one slot, and how it has done. */
final class Candidate {
  private static final int STEADY_TRIALS = 32;

  final int source;
  private int trials = 3;

  /** How often it was right when it had a value, in units of {@link Cost#ALWAYS}. */
  int hitRate;

  /** The average {@link Cost} of the difference when it was wrong, or 0 before the first. */
  int missCost;

  /** The chooser's count of misses when it was added or last chosen. */
  int chosenAt;

  /** What it said about the value in hand. */
  long predicted;

  Candidate(int source, int hitRate, int now) {
    this.source = source;
    this.hitRate = hitRate;
    this.chosenAt = now;
  }

  void noteHits(int hits) {
    int weight = Math.min(hits, 4 * STEADY_TRIALS);
    hitRate += (Cost.ALWAYS - hitRate) * weight / (trials + weight);
    trials = Math.min(trials + weight, STEADY_TRIALS);
  }

  /** Notes that it was not right, which counts against it only if it had a value at all. */
  void noteMiss(boolean hadValue) {
    if (hadValue) {
      hitRate -= hitRate / (trials + 1);
      trials = Math.min(trials + 1, STEADY_TRIALS);
    }
  }

  /** Notes the cost of a miss, and returns what to judge this candidate by. */
  int judgeMiss(int cost) {
    missCost = missCost == 0 ? cost : Cost.average(missCost, Math.min(cost, missCost + 160));
    return Cost.judge(missCost, cost);
  }

  void save(Bytes out) {
    for (int number : new int[] {trials, hitRate, missCost, chosenAt}) {
      out.putVarint(number);
    }
  }

  void restore(ByteReader in) {
    trials = Math.max(1, in.getCount(STEADY_TRIALS));
    hitRate = in.getCount(Cost.ALWAYS);
    missCost = in.getCount(Cost.IMPOSSIBLE / 2);
    chosenAt = in.getCount(Integer.MAX_VALUE);
  }
}
