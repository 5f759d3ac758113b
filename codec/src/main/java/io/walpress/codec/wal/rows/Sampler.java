package io.walpress.codec.wal.rows;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Collects some of a table's rows for its next plan, and decides when that is due. For one thread
 * at a time.
 *
 * <p>A sample is a run of words: the context, the row and the row before it, each row laid out as
 * the slot is, and last the row's length. A place in a plan is so also a place in a sample.
 */
final class Sampler {
  static final int MAX_SAMPLES = 64;

  /** Round by round: early plans come soon and cost little, later ones see more and last longer. */
  private static final int[] SAMPLES = {4, 20, MAX_SAMPLES, MAX_SAMPLES, MAX_SAMPLES};

  /** The rows from one sample to the next. They are prime, so as not to lock on to a cycle. */
  private static final int[] STRIDES = {1, 1, 7, 67, 601};

  /** A table that has had so many rows is expected to have at most this many times more. */
  private static final int GROWTH = 6;

  /** The round that a failing plan goes back to. */
  private static final int REPAIR_ROUND = 2;

  private static final int ROWS_PER_PATCH = 10;
  private static final int FIRST_PATCH_LIMIT = 24;

  final Table table;
  final int sampleWords;

  /** The samples lie in this array from {@link #start} on. */
  long[] words = new long[0];

  int start;
  int count;

  /**
   * The bits for each row that the table's plan promised, or a negative number if it is a guess.
   */
  float promisedBits = -1;

  /** The plan of the last span, until it is sent. */
  private @Nullable Plan inheritance;

  /** Whether the round was taken over from the last span, so that patches may end it early. */
  private boolean inherited;

  private int room;
  private int round;
  private int patches;
  private int patchLimit = FIRST_PATCH_LIMIT;

  Sampler(Table table) {
    this.table = table;
    sampleWords = RowCoder.CONTEXT_WORDS + 2 * table.words() + 1;
    // A dictionary's plan is trusted until it needs patches.
    round = table.plan.specs.isEmpty() ? 0 : REPAIR_ROUND + 1;
  }

  /** Goes on where the sampler of the last span's namesake was, if that had made a plan. */
  void succeed(@Nullable Sampler former) {
    if (former != null && former.round > 0 && table.isLike(former.table)) {
      Plan plan = former.table.plan;
      inheritance = plan.isSameAs(table.plan) ? null : plan;
      patches = former.patches;
      inherited = true;
      promisedBits = former.promisedBits;
      round = Math.min(former.round, REPAIR_ROUND + 1);
    }
  }

  /** The plan that it {@link #succeed}ed to, once, and otherwise the table's. */
  Plan planToGoOnWith() {
    Plan plan = inheritance;
    inheritance = null;
    return plan == null ? table.plan : plan.forTable(table);
  }

  /** How many words it must be given before the next sample, or 0. */
  int wordsWanted() {
    return room < SAMPLES[round] ? SAMPLES[round] * sampleWords : 0;
  }

  void give(long[] array, int at) {
    words = array;
    start = at;
    room = SAMPLES[round];
  }

  /** Gives up the samples so far, and their memory. */
  void release() {
    room = 0;
    count = 0;
  }

  /** Takes a row of a closed table, before it is coded. */
  void addWords(long[] state, long[] row) {
    int at = add(state, table.maxHeadBytes);
    System.arraycopy(row, 0, words, at, table.words());
    System.arraycopy(state, table.headWord, words, at + table.words(), table.words());
  }

  void addRow(long[] state, byte[] data, int at, int length) {
    if (table.lastBytes > 0) {
      int row = add(state, length);
      Arrays.fill(words, row, row + 2 * table.words(), 0);
      copy(data, at, length, row + table.footWords);
      copy(data, table.lastAt, table.lastBytes, row + table.words() + table.footWords);
    }
  }

  private int add(long[] state, int length) {
    int at = at(count++);
    System.arraycopy(state, 0, words, at, RowCoder.CONTEXT_WORDS);
    words[at + sampleWords - 1] = length;
    return at + RowCoder.CONTEXT_WORDS;
  }

  private void copy(byte[] data, int at, int length, int headWord) {
    Words.load(data, at, length, words, headWord, table.maxHeadBytes, table.footWords * Long.BYTES);
  }

  /** Where a sample begins in {@link #words}. */
  int at(int sample) {
    return start + sample * sampleWords;
  }

  /** The bytes from a place to the end of its word, in the sample that begins at {@code at}. */
  long valueAt(int at, int place) {
    return words[at + (place >> 3)] >>> (place << 3);
  }

  int length(int sample) {
    return (int) words[at(sample + 1) - 1];
  }

  /** Many patches in few rows bring the next plan forward, each time a little less readily. */
  void countPatch() {
    if ((round > REPAIR_ROUND || inherited) && ++patches > patchLimit + toleratedPatches()) {
      patchLimit *= 2;
      begin(round > REPAIR_ROUND ? REPAIR_ROUND : 1);
      table.untilSample = 0;
    }
  }

  /** From one sample to the next. What a plan does not use of it, it cannot save up. */
  private int toleratedPatches() {
    return STRIDES[round] / ROWS_PER_PATCH;
  }

  /** Sets the time of the next sample, and tells whether there are enough. */
  boolean isComplete() {
    table.untilSample = STRIDES[round] - 1;
    patches = Math.max(patches - toleratedPatches(), 0);
    return count == SAMPLES[round];
  }

  /** Whether a plan from so many samples may stay for as long as it keeps its promise. */
  boolean isAmple() {
    return round >= REPAIR_ROUND;
  }

  /** About how many rows a plan made now will code. */
  int horizon() {
    int next = Math.min(round + 1, SAMPLES.length - 1);
    return Math.min(SAMPLES[next] * STRIDES[next], GROWTH * SAMPLES[round] * STRIDES[round]);
  }

  void nextRound() {
    begin(Math.min(round + 1, SAMPLES.length - 1));
  }

  private void begin(int newRound) {
    round = newRound;
    inherited = false;
    count = 0;
    patches = 0;
  }
}
