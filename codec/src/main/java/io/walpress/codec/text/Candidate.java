package io.walpress.codec.text;

/** A source that an encoder watches for one slot, and how it has done. */
final class Candidate {
  private static final int STEADY_TRIALS = 32;

  final int source;
  private int trials = 4;

  /** How often it was right when it had a value, in units of {@link Cost#ALWAYS}. */
  int hitRate;

  /** The average {@link Cost} of the difference when it was wrong, or 0 before the first. */
  int missCost;

  /** The chooser's count of values when it was added or last chosen. */
  int chosenAt;

  /** What it said about the value in hand. */
  long predicted;

  Candidate(int source, int hitRate, int now) {
    this.source = source;
    this.hitRate = hitRate;
    this.chosenAt = now;
  }

  /** Moves the hit rate towards always or never, quickly at first. */
  void noteHit(int outcome) {
    hitRate += (outcome - hitRate) >> (Numbers.bitLength(trials) - 1);
    trials = Math.min(trials + 1, STEADY_TRIALS);
  }

  /** Notes the cost of a miss, and returns what to judge this candidate by. */
  int judgeMiss(int cost) {
    missCost = missCost == 0 ? cost : Cost.average(missCost, Math.min(cost, missCost + 160));
    return Cost.judge(missCost, cost);
  }
}
