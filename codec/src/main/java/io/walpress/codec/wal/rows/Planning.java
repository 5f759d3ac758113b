package io.walpress.codec.wal.rows;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Looks after an encoder's samplers, and decides when a new plan is worth its making and its bits.
 * For one thread at a time.
 */
final class Planning {
  /** With more tables than this holds samples for, all samples are dropped now and then. */
  private static final int MAX_PAGES = 64;

  private static final int PAGE_WORDS = 1 << 15;

  /** A plan that will take fewer bits than this over its life leaves too little to gain. */
  private static final int NEGLIGIBLE_BITS = 700;

  /** What a plan may take beyond its promise and still count as keeping it. */
  private static final float TOLERANCE = 1.15f;

  private final List<Sampler> samplers = new ArrayList<>();
  private final RowPlanner planner = new RowPlanner();
  private final BitWriter scratch = new BitWriter();

  /** Memory for samples, which is kept from span to span. */
  private final List<long[]> pages = new ArrayList<>();

  private int page;
  private int usedWords;

  /** By their tables' names, the samplers from before the last reset. */
  private final Map<Long, Sampler> former = new HashMap<>();

  void reset() {
    forget();
    samplers.forEach(sampler -> former.put(sampler.table.name, sampler));
    samplers.clear();
    page = 0;
    usedWords = 0;
  }

  void forget() {
    former.clear();
  }

  /** The table's sampler, with room for a sample. */
  Sampler samplerOf(Table table) {
    Sampler sampler = table.sampler;
    if (sampler == null) {
      sampler = new Sampler(table);
      sampler.succeed(former.remove(table.name));
      table.sampler = sampler;
      samplers.add(sampler);
    }
    if (sampler.wordsWanted() > 0) {
      allot(sampler);
    }
    return sampler;
  }

  private void allot(Sampler sampler) {
    int words = sampler.wordsWanted();
    if (usedWords + words > PAGE_WORDS) {
      usedWords = 0;
      if (++page == MAX_PAGES) {
        samplers.forEach(Sampler::release);
        page = 0;
      }
    }
    if (page == pages.size()) {
      pages.add(new long[PAGE_WORDS]);
    }
    sampler.give(pages.get(page), usedWords);
    usedWords += words;
  }

  /** Follows each sample. Returns the plan to go on with, which mostly is the table's own. */
  Plan reconsider(Sampler sampler) {
    if (!sampler.isComplete()) {
      return sampler.planToGoOnWith();
    }
    Plan plan = choose(sampler);
    sampler.nextRound();
    return plan;
  }

  private Plan choose(Sampler sampler) {
    Plan old = sampler.table.plan;
    float oldBits = PlanCost.bitsPerRow(old, sampler);
    if (oldBits * sampler.horizon() < NEGLIGIBLE_BITS
        || (oldBits < sampler.promisedBits * TOLERANCE + 0.5f && sampler.promisedBits >= 0)) {
      return old;
    }
    Plan fresh = planner.plan(sampler);
    float freshBits = PlanCost.bitsPerRow(fresh, sampler);
    scratch.clear();
    fresh.write(scratch);
    boolean reshaped = fresh.headBytes != old.headBytes || fresh.footBytes != old.footBytes;
    boolean pays = reshaped || (oldBits - freshBits) * sampler.horizon() > scratch.bitCount();
    sampler.promisedBits = sampler.isAmple() ? pays ? freshBits : oldBits : -1;
    return pays ? fresh : old;
  }

  long memoryBytes() {
    return (long) pages.size() * PAGE_WORDS * Long.BYTES;
  }
}
