package io.walpress.codec.wal.rows;

/**
 * One field as the samples show it, for a selection of them that the planners narrow down. For one
 * thread at a time.
 */
final class FieldSamples {
  private static final int PROBES = 8;
  private static final int MIN_SAMPLES_FOR_SCALE = 16;

  /** A field may start from this many of the words before it in its own row. */
  private static final int NEIGHBOURS = 8;

  /** What {@link #subtract} last gave: each selected sample's value less its source. */
  final long[] residuals = new long[Sampler.MAX_SAMPLES];

  int count;
  int place;
  int bits;

  private final int[] all = new int[Sampler.MAX_SAMPLES];
  private final int[] selected = new int[Sampler.MAX_SAMPLES];
  private final int[] probes = new int[PROBES];
  private final long[] probeValues = new long[PROBES];
  private final int[] candidates = new int[RowCoder.CONTEXT_WORDS + NEIGHBOURS];
  private final long[] candidateChanges = new long[candidates.length];
  private long[] words = new long[0];
  private int toPrevious;
  private int allCount;
  private int contextCandidates;
  private int candidateCount;

  /** Begins with a table's samples, and notes which words of the context are worth a look. */
  void begin(Sampler samples) {
    words = samples.words;
    toPrevious = samples.table.words();
    selectRows(samples, 0);
    candidateCount = 0;
    if (samples.table.kind != Table.Kind.SYMBOL) {
      for (int word = 1; word < RowCoder.CONTEXT_WORDS; word++) {
        offer(word);
      }
    }
    contextCandidates = candidateCount;
  }

  /** Turns to a word of the slot. Returns its bits that ever differ from the row before. */
  long beginWord(Sampler samples, int slotWord) {
    int word = RowCoder.CONTEXT_WORDS + slotWord;
    int footWords = samples.table.footWords;
    selectRows(samples, (slotWord - footWords) * Long.BYTES);
    long changed = 0;
    for (int i = 0; i < allCount; i++) {
      changed |= words[all[i] + word] ^ words[all[i] + word + toPrevious];
    }
    candidateCount = contextCandidates;
    if (changed != 0) {
      int first = Math.max(word - NEIGHBOURS, RowCoder.CONTEXT_WORDS + footWords);
      for (int earlier = first;
          earlier < word && earlier * Long.BYTES < 1 << Table.PLACE_BITS;
          earlier++) {
        offer(earlier);
      }
    }
    return changed;
  }

  private void selectRows(Sampler samples, int longerThan) {
    allCount = 0;
    for (int i = 0; i < samples.count; i++) {
      if (samples.length(i) > longerThan) {
        all[allCount++] = samples.at(i);
      }
    }
    count = allCount;
  }

  private void offer(int word) {
    long changes = 0;
    for (int i = 1; i < allCount; i += 1 + allCount / 16) {
      changes |= words[all[i] + word] ^ words[all[0] + word];
    }
    if (changes != 0) {
      candidateChanges[candidateCount] = changes;
      candidates[candidateCount++] = word;
    }
  }

  /** Turns to a field of the word, and selects up to {@code most} of the samples that have it. */
  void beginField(int fieldPlace, int bytes, int most) {
    place = fieldPlace;
    bits = bytes * Byte.SIZE;
    count = 0;
    for (int i = 0, step = (allCount + most - 1) / most; i < allCount; i += step) {
      selected[count++] = all[i];
    }
  }

  /** Fills {@link #residuals}. The field's own place as the source means the row before. */
  void subtract(int source) {
    int word = place / Long.BYTES;
    int shift = place * Byte.SIZE;
    int sourceWord = source == place ? word + toPrevious : source / Long.BYTES;
    int sourceShift = source * Byte.SIZE;
    for (int i = 0; i < count; i++) {
      int at = selected[i];
      long difference = (words[at + word] >>> shift) - (words[at + sourceWord] >>> sourceShift);
      residuals[i] = Words.signed(difference, bits);
    }
  }

  /** Deselects the samples whose residual is {@code residual}, and returns how many they were. */
  int remove(long residual) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
      selected[kept] = selected[i];
      residuals[kept] = residuals[i];
      kept += residuals[i] == residual ? 0 : 1;
    }
    int removed = count - kept;
    count = kept;
    return removed;
  }

  /**
   * Whether the field's values move on over time, so that no fixed range will hold those to come:
   * both the least and the greatest of the later samples lie well to one side of the earlier ones'.
   */
  boolean drifts() {
    subtract(Choice.ZERO);
    int half = count / 2;
    long earlyMin = Long.MAX_VALUE;
    long earlyMax = Long.MIN_VALUE;
    long lateMin = Long.MAX_VALUE;
    long lateMax = Long.MIN_VALUE;
    for (int i = 0; i < half; i++) {
      earlyMin = Math.min(earlyMin, residuals[i]);
      earlyMax = Math.max(earlyMax, residuals[i]);
      lateMin = Math.min(lateMin, residuals[half + i]);
      lateMax = Math.max(lateMax, residuals[half + i]);
    }
    long margin = (Math.max(earlyMax, lateMax) >> 4) - (Math.min(earlyMin, lateMin) >> 4);
    return half > 2
        && ((lateMin - earlyMin > margin && lateMax - earlyMax > margin)
            || (earlyMin - lateMin > margin && earlyMax - lateMax > margin));
  }

  /** The largest of {@link Choice#SCALES} by whose multiples nearly all residuals differ. */
  int commonScale() {
    if (count < MIN_SAMPLES_FOR_SCALE || hasOddDifferences()) {
      return 1;
    }
    int scale = 1;
    for (int i = 1; i < Choice.SCALES.length; i++) {
      if (differByMultiplesOf(Choice.SCALES[i])) {
        scale = Choice.SCALES[i];
      } else if (i <= 2) {
        break; // All larger ones are multiples of this.
      }
    }
    return scale;
  }

  /** The quick way out for most fields, since every scale is even. */
  private boolean hasOddDifferences() {
    int odd = 0;
    for (int i = 0; i < MIN_SAMPLES_FOR_SCALE; i++) {
      odd += (int) residuals[i] & 1;
    }
    return odd > 2 && odd < MIN_SAMPLES_FOR_SCALE - 2;
  }

  private boolean differByMultiplesOf(int scale) {
    long typical = typicalResidual();
    int multiples = 0;
    int others = 0;
    for (int i = 0; i < count && others <= count / 16; i++) {
      long difference = residuals[i] - typical;
      if (difference != 0) {
        boolean isMultiple = (difference & 1) == 0 && difference % scale == 0;
        multiples += isMultiple ? 1 : 0;
        others += isMultiple ? 0 : 1;
      }
    }
    return others <= count / 16 && multiples >= MIN_SAMPLES_FOR_SCALE / 2 + 8 * others;
  }

  /** The middle one of three residuals: a cheap stand-in for the median. */
  long typicalResidual() {
    long a = residuals[0];
    long b = residuals[count / 2];
    return Math.max(Math.min(a, b), Math.min(Math.max(a, b), residuals[count - 1]));
  }

  /**
   * The place elsewhere whose values lie closest to the field's, judged by a few samples, or {@link
   * Choice#ZERO} if none is clearly closer than the row before.
   */
  int closestSource() {
    int probeCount = Math.min(count, PROBES);
    for (int i = 0; i < probeCount; i++) {
      probes[i] = selected[count < PROBES ? i : i * count / PROBES];
      probeValues[i] = words[probes[i] + place / Long.BYTES] >>> (place * Byte.SIZE);
    }
    int own = distance(place / Long.BYTES + toPrevious, place * Byte.SIZE, probeCount);
    int scatter = 0;
    for (int i = 0; i < probeCount; i++) {
      scatter += gap(probeValues[i], probeValues[i == 0 ? probeCount - 1 : i - 1]);
    }
    int least = Math.min(own, scatter);
    least -= Math.min(least / 4, 3 * probeCount / 2) + 2;
    int closest = Choice.ZERO;
    long mask = Words.lowBytes(bits / Byte.SIZE);
    int last = probeCount - 1;
    for (int i = 0; i < candidateCount && least > 0; i++) {
      long firstProbe = words[probes[0] + candidates[i]];
      long lastProbe = words[probes[last] + candidates[i]];
      for (int shift = 0; shift < Long.SIZE; shift += bits) {
        // Most places are ruled out at a glance, by being far off in both of two probes.
        int nearer =
            Math.min(
                gap(probeValues[0], firstProbe >>> shift),
                gap(probeValues[last], lastProbe >>> shift));
        if (nearer * probeCount < least && ((candidateChanges[i] >>> shift) & mask) != 0) {
          int distance = distance(candidates[i], shift, probeCount);
          if (distance < least) {
            least = distance;
            closest = candidates[i] * Long.BYTES + shift / Byte.SIZE;
          }
        }
      }
    }
    return closest;
  }

  private int distance(int word, int shift, int probeCount) {
    int total = 0;
    for (int i = 0; i < probeCount; i++) {
      total += gap(probeValues[i], words[probes[i] + word] >>> shift);
    }
    return total;
  }

  /** The bits of the difference between two values of the field. */
  private int gap(long value, long other) {
    return Words.width(Words.zigzag(Words.signed(value - other, bits)));
  }
}
