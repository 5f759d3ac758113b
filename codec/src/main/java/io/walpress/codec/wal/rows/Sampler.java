package io.walpress.codec.wal.rows;

import io.walpress.codec.LittleEndian;

/**
 * Collects some of a table's rows for its next plan, and decides when that is due. For one thread
 * at a time.
 *
 * <p>A sample is a run of words: the context, the row and the row before it, each row laid out as
 * the slot is, and last the row's length. A place in a plan is so also a place in a sample.
 */
final class Sampler {
  static final int MAX_SAMPLES = 96;

  /** A plan from a dictionary codes so many rows before it is looked at again. */
  static final int TRUSTED_ROWS = 256;

  /** Round by round: early plans come soon and cost little, later ones see more and last longer. */
  private static final int[] SAMPLES = {4, 16, 48, MAX_SAMPLES, MAX_SAMPLES};

  /** The rows from one sample to the next. They are prime, so as not to lock on to a cycle. */
  private static final int[] STRIDES = {1, 1, 3, 23, 401};

  /** The round that a failing plan goes back to. */
  private static final int REPAIR_ROUND = 2;

  private static final int FIRST_PATCH_LIMIT = 48;

  final Table table;
  final int sampleWords;
  long[] words = new long[0];
  int count;
  private int round;
  private int patches;
  private int patchLimit = FIRST_PATCH_LIMIT;

  Sampler(Table table) {
    this.table = table;
    sampleWords = RowCoder.CONTEXT_WORDS + 2 * table.words() + 1;
    round = table.plan.specs.isEmpty() ? 0 : REPAIR_ROUND + 1;
  }

  void addNumber(long[] state, long value, long previous) {
    int at = begin(state, Long.BYTES);
    words[at] = value;
    words[at + 1] = previous;
  }

  void addRow(long[] state, byte[] data, int at, int length) {
    if (table.lastBytes > 0) {
      int row = begin(state, length);
      copy(data, at, length, row);
      copy(data, table.lastAt, table.lastBytes, row + table.words());
    }
  }

  private int begin(long[] state, int length) {
    if (count == 0 && words.length < SAMPLES[round] * sampleWords) {
      words = new long[SAMPLES[round] * sampleWords];
    }
    int at = count++ * sampleWords;
    System.arraycopy(state, 0, words, at, RowCoder.CONTEXT_WORDS);
    words[at + sampleWords - 1] = length;
    return at + RowCoder.CONTEXT_WORDS;
  }

  private void copy(byte[] data, int at, int length, int to) {
    for (int i = 0; i < table.words(); i++) {
      int offset = (i - table.footWords) * Long.BYTES;
      int start = offset < 0 ? length + offset : offset;
      words[to + i] =
          start < 0 || start >= length
              ? 0
              : LittleEndian.getLong(data, at + start) & Words.lowBytes(length - start);
    }
  }

  int length(int sample) {
    return (int) words[(sample + 1) * sampleWords - 1];
  }

  /** Many patches in few rows bring the next plan forward, each time a little less readily. */
  void countPatch() {
    if (round > REPAIR_ROUND && ++patches > patchLimit + count * STRIDES[round] / 12) {
      patchLimit *= 2;
      begin(REPAIR_ROUND);
      table.untilSample = 0;
    }
  }

  /** Sets the time of the next sample, and tells whether there are enough. */
  boolean isComplete() {
    table.untilSample = STRIDES[round] - 1;
    return count == SAMPLES[round];
  }

  /** About how many rows a plan made now will code. */
  int horizon() {
    int next = Math.min(round + 1, SAMPLES.length - 1);
    return Math.min(SAMPLES[next] * STRIDES[next], 4 * SAMPLES[round] * STRIDES[round]);
  }

  void nextRound() {
    begin(Math.min(round + 1, SAMPLES.length - 1));
  }

  private void begin(int newRound) {
    round = newRound;
    count = 0;
    patches = 0;
  }

  /** Gives up the samples so far, and their memory. */
  void release() {
    words = new long[0];
    count = 0;
  }
}
