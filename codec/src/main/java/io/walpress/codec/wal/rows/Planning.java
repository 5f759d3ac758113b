package io.walpress.codec.wal.rows;

import java.util.ArrayList;
import java.util.List;

/**
 * Looks after an encoder's samplers, and turns their samples into plans. For one thread at a time.
 */
final class Planning {
  /** With more tables than this holds samples for, all samples are dropped now and then. */
  private static final long MAX_SAMPLE_WORDS = 1 << 21;

  private final List<Sampler> samplers = new ArrayList<>();
  private final RowPlanner planner = new RowPlanner();
  private long sampleWords;

  void reset() {
    samplers.clear();
    sampleWords = 0;
  }

  Sampler samplerOf(Table table) {
    Sampler sampler = table.sampler;
    if (sampler == null) {
      sampler = new Sampler(table);
      table.sampler = sampler;
      samplers.add(sampler);
    }
    return sampler;
  }

  /** Follows each sample. Returns the plan to go on with, which mostly is the table's own. */
  Plan reconsider(Table table) {
    Sampler sampler = samplerOf(table);
    Plan plan = table.plan;
    if (sampler.isComplete()) {
      plan = planner.plan(sampler);
      sampler.nextRound();
    } else if (sampler.count == 1 && (sampleWords += sampler.words.length) > MAX_SAMPLE_WORDS) {
      limitMemory();
    }
    return plan;
  }

  /** The running total counts reused arrays again, so it is checked before anything is dropped. */
  private void limitMemory() {
    sampleWords = samplers.stream().mapToLong(sampler -> sampler.words.length).sum();
    if (sampleWords > MAX_SAMPLE_WORDS * 3 / 4) {
      samplers.forEach(Sampler::release);
      sampleWords = 0;
    }
  }

  long memoryBytes() {
    return sampleWords * Long.BYTES;
  }
}
