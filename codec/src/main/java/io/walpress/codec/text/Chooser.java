package io.walpress.codec.text;

import io.walpress.codec.ByteReader;
import io.walpress.codec.Bytes;

/**
 * Picks a cheap way to code each value of one slot, among candidate sources that {@link Scout}
 * keeps fresh. It mostly follows two habits, a favourite source to copy and a usual way to code
 * what that misses, and compares all ways only as often as doing so finds better ones.
 */
final class Chooser {
  private static final int MAX_CANDIDATES = 6;

  /** The slot's and the field's last values, and zero, are never dropped. */
  private static final int PERMANENT = 3;

  private static final int IDLE_MISSES = 96;

  /** Changing between ways that are about as good costs more than it gains. */
  private static final int LOYALTY = 3 * Cost.BIT / 2;

  private static final int COMMON_RANKS = 4;
  private static final int MAX_VOTES = 8;

  /** The most values that are coded by habit between two comparisons. */
  private static final int MAX_TRUST = 1023;

  /** How much worse than its average the usual way may be without a comparison. */
  private static final int HABIT_SLACK = 10 * Cost.BIT;

  /** The choice: an op, its source, the number that follows it, and its estimated cost. */
  Op op = Op.EXACT;

  int source;
  long operand;
  int cost;

  /** The form that the slot's last number had, or {@link Form#TEXT}. */
  int numberForm;

  /** The alphabet of the slot's last code. */
  int alphabet;

  private final Slot slot;
  private final Candidate[] candidates = new Candidate[MAX_CANDIDATES];
  private int count;
  private final Candidate ranks = new Candidate(Source.ZERO, 0, 0);
  private final Candidate distances = new Candidate(Source.ZERO, 0, 0);
  private Candidate chosen;
  private Candidate favourite;
  private Candidate usual;
  private int votes;
  private int trust;
  private int unchecked;
  private int misses;
  private int nextSearch;

  /** The favourite's source if its hits are cheaper than the usual way, or else zero. */
  private int expectedSource;

  /** The favourite's hits that its hit rate has not heard of yet. */
  private int hits;

  private Chooser(Slot slot) {
    this.slot = slot;
    add(Source.recent(slot.field.id, 0, 0), Cost.ALWAYS * 3 / 4);
    add(Source.OWN, Cost.ALWAYS * 3 / 4);
    add(Source.ZERO, 0);
    chosen = candidates[0];
    favourite = chosen;
    usual = chosen;
  }

  static Chooser of(Slot slot) {
    if (slot.chooser == null) {
      slot.chooser = new Chooser(slot);
    }
    return slot.chooser;
  }

  /** Starts from the sources that have served a like slot. */
  void adopt(Chooser experienced) {
    for (int i = PERMANENT; i < experienced.count; i++) {
      add(experienced.candidates[i].source, experienced.candidates[i].hitRate / 2);
    }
    numberForm = experienced.numberForm;
  }

  /** Watches one more source, in place of the idlest if need be. */
  void add(int newSource, int hitRate) {
    int idlest = PERMANENT;
    for (int i = 0; i < count; i++) {
      if (candidates[i].source == newSource) {
        return;
      }
      if (i > PERMANENT && candidates[i].chosenAt < candidates[idlest].chosenAt) {
        idlest = i;
      }
    }
    candidates[count < MAX_CANDIDATES ? count++ : idlest] =
        new Candidate(newSource, hitRate, misses);
    unchecked = 0;
    trust = 0;
  }

  /** The value that needs no choosing if the slot has it, or {@link Source#NONE}. */
  long expected(Model model) {
    return expectedSource == Source.ZERO
        ? Source.NONE
        : Source.predict(expectedSource, slot, model);
  }

  /** Notes that the slot had the expected value, and returns its source. */
  int hit() {
    hits++;
    return expectedSource;
  }

  /** Chooses for a number or a stored text that is not the expected value. */
  void choose(Model model, Scout scout, long value) {
    misses++;
    if (hits > 0) {
      favourite.noteHits(hits);
      favourite.chosenAt = misses;
      hits = 0;
    }
    boolean habitual = chooseUsual(model, value);
    if (habitual && unchecked-- > 0) {
      favourite.noteMiss(expectedSource != Source.ZERO && !Source.isRecord(expectedSource));
    } else {
      Op habit = op;
      compareAll(model, value);
      if (habitual) {
        trust = op == habit && chosen == usual ? Math.min(2 * trust + 1, MAX_TRUST) : trust / 4;
        unchecked = trust;
      }
      adjustHabits();
    }
    chosen.chosenAt = misses;
    if (misses > nextSearch && op != Op.EXACT && cost > Cost.BIT) {
      nextSearch = misses < 16 ? 3 * misses : 5 * misses;
      dropIdle();
      scout.search(this, slot, value);
    }
  }

  /** Tries only the usual way, and returns whether it does about as well as ever. */
  private boolean chooseUsual(Model model, long value) {
    cost = Cost.IMPOSSIBLE;
    if (usual == ranks) {
      int rank = slot.field.vocabulary.rankOf(value, model.texts);
      if (rank != Vocabulary.ABSENT) {
        consider(ranks, Op.RANKED, Source.ZERO, rank, Cost.ofNumber(rank));
      }
    } else if (usual != distances && !Texts.isText(value)) {
      long predicted = Source.predict(usual.source, slot, model);
      consider(
          usual, Op.DELTA, usual.source, value - predicted, Cost.ofDifference(value, predicted));
    }
    return cost < usual.missCost + HABIT_SLACK;
  }

  private void compareAll(Model model, long value) {
    cost = Cost.IMPOSSIBLE;
    considerHits(model, value);
    if (cost <= Cost.BIT) {
      return;
    }
    int rank = slot.field.vocabulary.rankOf(value, model.texts);
    if (rank != Vocabulary.ABSENT) {
      int now = Cost.ofNumber(rank);
      int judged = Math.min(ranks.judgeMiss(now), now + Cost.BIT) + (usual == ranks ? 0 : LOYALTY);
      consider(ranks, Op.RANKED, Source.ZERO, rank, judged);
    }
    if (Texts.isText(value)) {
      int distance = model.texts.count() - 1 - model.texts.idOf(value);
      int toll = rank == Vocabulary.ABSENT ? Cost.BIT : 4 * Cost.BIT;
      considerMiss(distances, Op.STORED, Source.ZERO, distance, Cost.ofNumber(distance) + toll);
      if (!isCommon()) {
        considerRecents(model, value);
      }
    } else {
      considerDifferences(value);
    }
  }

  /** Whether the value is so common that a recent one equals it by chance. */
  boolean isCommon() {
    return op == Op.RANKED && operand < COMMON_RANKS;
  }

  private void considerHits(Model model, long value) {
    for (int i = 0; i < count; i++) {
      Candidate candidate = candidates[i];
      candidate.predicted = Source.predict(candidate.source, slot, model);
      if (candidate.predicted == value) {
        int hitCost = Cost.ofHit(candidate.hitRate) + (candidate == favourite ? 0 : Cost.BIT / 4);
        hitCost += Source.isRecord(candidate.source) ? Cost.BIT / 4 : 0;
        candidate.noteHits(1);
        consider(candidate, Op.EXACT, candidate.source, 0, hitCost);
      } else {
        candidate.noteMiss(candidate.predicted != Source.NONE);
      }
    }
  }

  private void considerDifferences(long value) {
    for (int i = 0; i < count; i++) {
      Candidate candidate = candidates[i];
      int now = Cost.ofDifference(value, candidate.predicted);
      if (now != Cost.IMPOSSIBLE) {
        considerMiss(candidate, Op.DELTA, candidate.source, value - candidate.predicted, now);
      }
    }
  }

  private void considerRecents(Model model, long value) {
    for (int i = 0; i < count; i++) {
      Candidate candidate = candidates[i];
      if (Source.isRecent(candidate.source)) {
        Field field = model.field(Source.field(candidate.source));
        int age = field.ageOf(value);
        if (age >= 0) {
          int anyAge = Source.recent(field.id, 0, 0);
          considerMiss(candidate, Op.RECENT, anyAge, age, Cost.ofNumber(age) + 2 * Cost.BIT);
        }
      }
    }
  }

  private void considerMiss(Candidate candidate, Op newOp, int newSource, long number, int now) {
    int judged = candidate.judgeMiss(now) + (candidate == usual ? 0 : LOYALTY);
    consider(candidate, newOp, newSource, number, judged);
  }

  private void consider(Candidate candidate, Op newOp, int newSource, long number, int newCost) {
    if (newCost < cost) {
      // Storing a reference costs a barrier, and these two seldom change.
      if (chosen != candidate || op != newOp) {
        chosen = candidate;
        op = newOp;
      }
      source = newSource;
      operand = number;
      cost = newCost;
    }
  }

  private void adjustHabits() {
    if (op == Op.EXACT) {
      favourite = chosen.hitRate >= favourite.hitRate ? chosen : favourite;
    } else if (chosen == usual) {
      votes = Math.min(votes + 1, MAX_VOTES);
    } else if (--votes < 0) {
      usual = chosen;
      votes = 0;
    }
    boolean pays = usual.missCost == 0 || Cost.ofHit(favourite.hitRate) < usual.missCost;
    expectedSource = pays ? favourite.source : Source.ZERO;
  }

  private void dropIdle() {
    for (int i = count - 1; i >= PERMANENT; i--) {
      if (misses - candidates[i].chosenAt > IDLE_MISSES) {
        candidates[i] = candidates[--count];
      }
    }
  }

  void save(Bytes out) {
    out.putVarint(numberForm);
    out.put(count);
    for (int i = 0; i < count; i++) {
      out.putInt(candidates[i].source);
      saveRecord(candidates[i], out);
    }
    saveRecord(ranks, out);
    saveRecord(distances, out);
    out.putVarint(misses);
  }

  private void saveRecord(Candidate candidate, Bytes out) {
    candidate.noteHits(candidate == favourite ? hits : 0);
    candidate.save(out);
    out.put((candidate == favourite ? 1 : 0) + (candidate == usual ? 2 : 0));
  }

  void restore(ByteReader in, Model model) {
    numberForm = in.getCount(Character.MAX_VALUE);
    count = in.getCount(MAX_CANDIDATES);
    for (int i = 0; i < count; i++) {
      candidates[i] = new Candidate(Source.restore(in, model), 0, 0);
      restoreRecord(candidates[i], in);
    }
    restoreRecord(ranks, in);
    restoreRecord(distances, in);
    misses = in.getCount(Integer.MAX_VALUE);
    nextSearch = misses + Math.min(misses / 2, IDLE_MISSES);
    votes = MAX_VOTES;
  }

  private void restoreRecord(Candidate candidate, ByteReader in) {
    candidate.restore(in);
    int roles = in.get();
    favourite = (roles & 1) != 0 ? candidate : favourite;
    usual = (roles & 2) != 0 ? candidate : usual;
  }
}
