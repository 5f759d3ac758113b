package io.walpress.codec.wal.rows;

/** What it costs to single out some of a table's samples. */
final class Entropy {
  private static final float[] LOG2 = new float[Sampler.MAX_SAMPLES + 1];

  static {
    for (int i = 1; i < LOG2.length; i++) {
      LOG2[i] = (float) (StrictMath.log(i) / StrictMath.log(2));
    }
  }

  private Entropy() {}

  /** The bits that {@code count} of {@code total} samples together take to say that they are. */
  static float bits(int count, int total) {
    return count * (LOG2[total] - LOG2[count]);
  }
}
