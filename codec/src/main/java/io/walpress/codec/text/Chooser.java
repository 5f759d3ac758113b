package io.walpress.codec.text;

/**
 * Picks the cheapest way to code each value of one slot, among a few candidate sources that {@link
 * Scout} keeps fresh. The result is left in {@link #op}, {@link #source} and {@link #operand}.
 */
final class Chooser {
  private static final int MAX_CANDIDATES = 8;

  /** The slot's and the field's last values, and zero, are never dropped. */
  private static final int PERMANENT = 3;

  private static final int IDLE_VALUES = 96;

  /** After this many hits in a row, other candidates are not even asked. */
  private static final int TRUSTED_STREAK = 6;

  /** Changing between ways that are about as good costs more than it gains. */
  private static final int LOYALTY = 3 * Cost.BIT / 2;

  private static final int MAX_VOTES = 8;

  /** The form that the slot's last number had, or {@link Form#TEXT}. */
  int numberForm;

  /** The alphabet of the slot's last code. */
  int alphabet;

  Op op = Op.EXACT;
  int source;
  long operand;
  int cost;

  private final Slot slot;
  private final Candidate[] candidates = new Candidate[MAX_CANDIDATES];
  private int count;
  private final Candidate ranks = new Candidate(Source.ZERO, 0, 0);
  private final Candidate distances = new Candidate(Source.ZERO, 0, 0);
  private Candidate chosen;
  private Candidate favourite;
  private int streak;
  private Candidate usual;
  private int votes;
  private int values;
  private int costlyValues;
  private int nextSearch;

  Chooser(Slot slot) {
    this.slot = slot;
    add(Source.recent(slot.field.id, 0, 0), Cost.ALWAYS * 3 / 4);
    add(Source.OWN, Cost.ALWAYS * 3 / 4);
    add(Source.ZERO, 0);
    chosen = candidates[0];
    favourite = chosen;
    usual = chosen;
  }

  /** Starts from the rules that a slot has learnt before: this one, or a like one. */
  void adopt(Slot experienced) {
    for (Rule rule : experienced.rules) {
      if (rule.op.hasSource() && rule.uses * 16 > experienced.rules[0].uses) {
        add(rule.source, Cost.ALWAYS / 2);
      }
      if (numberForm == Form.TEXT && !Form.isText(rule.form)) {
        numberForm = rule.form;
      }
    }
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
        new Candidate(newSource, hitRate, values);
  }

  /** Chooses for a number or a stored text. */
  void choose(Model model, Scout scout, long value) {
    if (streak >= TRUSTED_STREAK && Source.predict(favourite.source, slot, model) == value) {
      op = Op.EXACT;
      source = favourite.source;
      cost = 0;
    } else {
      compare(model, scout, value);
    }
  }

  private void compare(Model model, Scout scout, long value) {
    values++;
    cost = Cost.IMPOSSIBLE;
    considerHits(model, value);
    if (cost > Cost.BIT) {
      considerMisses(model, value);
    }
    if (op != Op.EXACT && cost > Cost.BIT && ++costlyValues > nextSearch) {
      nextSearch = costlyValues + costlyValues / 3;
      dropIdle();
      scout.search(this, slot, value);
    }
    chosen.chosenAt = values;
    if (op == Op.EXACT) {
      streak = chosen == favourite ? streak + 1 : 0;
      favourite = chosen;
    } else {
      streak = 0;
      vote();
    }
  }

  private void considerHits(Model model, long value) {
    for (int i = 0; i < count; i++) {
      Candidate candidate = candidates[i];
      candidate.predicted = Source.predict(candidate.source, slot, model);
      if (candidate.predicted == value) {
        int hitCost = Cost.ofHit(candidate.hitRate) + (candidate == favourite ? 0 : Cost.BIT / 4);
        candidate.noteHit(Cost.ALWAYS);
        consider(candidate, Op.EXACT, candidate.source, 0, hitCost);
      } else if (candidate.predicted != Source.NONE) {
        candidate.noteHit(0);
      }
    }
  }

  private void considerMisses(Model model, long value) {
    int rank = slot.field.vocabulary.rankOf(value);
    if (rank != Vocabulary.ABSENT) {
      considerMiss(ranks, Op.RANKED, Source.ZERO, rank, Cost.ofNumber(rank));
    }
    if (Texts.isText(value)) {
      int distance = model.texts.count() - 1 - model.texts.idOf(value);
      int toll = rank == Vocabulary.ABSENT ? Cost.BIT : 4 * Cost.BIT;
      considerMiss(distances, Op.STORED, Source.ZERO, distance, Cost.ofNumber(distance) + toll);
      considerRecents(model, value);
    } else {
      considerDifferences(value);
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
      chosen = candidate;
      op = newOp;
      source = newSource;
      operand = number;
      cost = newCost;
    }
  }

  private void vote() {
    if (chosen == usual) {
      votes = Math.min(votes + 1, MAX_VOTES);
    } else if (--votes < 0) {
      usual = chosen;
      votes = 0;
    }
  }

  private void dropIdle() {
    for (int i = count - 1; i >= PERMANENT; i--) {
      if (values - candidates[i].chosenAt > IDLE_VALUES) {
        candidates[i] = candidates[--count];
      }
    }
  }
}
