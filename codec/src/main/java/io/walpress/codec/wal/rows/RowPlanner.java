package io.walpress.codec.wal.rows;

import java.util.ArrayList;
import java.util.List;

/**
 * Makes a table's plan from its samples: decides where head and foot end, and has each of their
 * words planned. Text is left loose, since matching strings codes it better than arithmetic does.
 * For one thread at a time.
 */
final class RowPlanner {
  /** So many letters in a row are taken for text. */
  private static final int TEXT_BYTES = 4;

  /** So many words in a row that cannot be predicted end the head: a UUID still fits. */
  private static final int MAX_NOISY_WORDS = 3;

  /** Past this many fields the head ends, since zstd is faster at such a row. */
  private static final int MAX_FIELDS = 20;

  private static final float NOISY_BITS = 44;

  private final WordPlanner words = new WordPlanner();

  /** The best plan for the sampled rows. */
  Plan plan(Sampler samples) {
    Table table = samples.table;
    int shortest = Integer.MAX_VALUE;
    int longest = 0;
    for (int i = 0; i < samples.count; i++) {
      shortest = Math.min(shortest, samples.length(i));
      longest = Math.max(longest, samples.length(i));
    }
    int reach = Math.min(longest, table.maxHeadBytes);
    int head = table.mayBeLoose() ? startOfText(samples, reach) : reach;
    words.begin(samples);
    List<FieldSpec> headFields = new ArrayList<>();
    head = planHead(samples, head, headFields);
    List<FieldSpec> fields = new ArrayList<>();
    int footWords = 0;
    if (head < longest) {
      footWords =
          planFoot(samples, Math.min(table.footWords, (shortest - head) / Long.BYTES), fields);
    }
    fields.addAll(headFields);
    return new Plan(table, head, footWords, fields);
  }

  /** Plans a head of at most {@code head} bytes, and returns its length. */
  private int planHead(Sampler samples, int head, List<FieldSpec> fields) {
    Table table = samples.table;
    int noisyWords = 0;
    int fieldsBeforeNoise = 0;
    for (int offset = 0; offset < head; offset += Long.BYTES) {
      float bits =
          words.plan(samples, table.footWords + offset / Long.BYTES, head - offset, fields);
      if (fields.size() > MAX_FIELDS && table.mayBeLoose()) {
        return Math.min(head, offset + Long.BYTES);
      } else if (bits < NOISY_BITS || !table.mayBeLoose()) {
        noisyWords = 0;
        fieldsBeforeNoise = fields.size();
      } else if (++noisyWords > MAX_NOISY_WORDS) {
        fields.subList(fieldsBeforeNoise, fields.size()).clear();
        return offset - MAX_NOISY_WORDS * Long.BYTES;
      }
    }
    return head;
  }

  /** Plans a foot of at most {@code most} words, and returns their number. */
  private int planFoot(Sampler samples, int most, List<FieldSpec> fields) {
    int footWords = 0;
    for (; footWords < most; footWords++) {
      int word = samples.table.footWords - 1 - footWords;
      List<FieldSpec> ofWord = new ArrayList<>();
      if (holdsChangingText(samples, word)
          || words.plan(samples, word, Long.BYTES, ofWord) > NOISY_BITS) {
        break;
      }
      fields.addAll(0, ofWord);
    }
    return footWords;
  }

  /** Where the first text begins that differs from row to row, or {@code reach}. */
  private static int startOfText(Sampler samples, int reach) {
    int headPlace = Table.SLOT_PLACE + samples.table.footWords * Long.BYTES;
    for (int offset = 0; offset < reach; offset += Long.BYTES) {
      long changed = changedBytes(samples, (headPlace + offset) / Long.BYTES);
      for (int i = 0;
          changed != 0 && offset + i + TEXT_BYTES <= reach;
          i++, changed >>>= Byte.SIZE) {
        if ((changed & 0xFF) != 0 && changesAsText(samples, headPlace + offset + i, offset + i)) {
          return offset + i;
        }
      }
    }
    return reach;
  }

  /** Whether, where the byte differs from the row before, letters mostly follow it. */
  private static boolean changesAsText(Sampler samples, int place, int offset) {
    int previous = samples.table.words() * Long.BYTES;
    int changes = 0;
    int texts = 0;
    for (int i = 0; i < samples.count && changes - texts < 4 + texts / 2; i++) {
      if (offset < samples.length(i)
          && byteAt(samples, i, place) != byteAt(samples, i, place + previous)) {
        changes++;
        int letters = 0;
        for (int k = 0; k < TEXT_BYTES; k++) {
          letters += isLetter(byteAt(samples, i, place + k)) ? 1 : 0;
        }
        boolean leadsText = letters == TEXT_BYTES - 1 && isLengthByte(byteAt(samples, i, place));
        texts += letters == TEXT_BYTES || leadsText ? 1 : 0;
      }
    }
    return texts * 3 >= changes * 2 && texts * 24 > samples.count;
  }

  private static boolean holdsChangingText(Sampler samples, int slotWord) {
    int word = RowCoder.CONTEXT_WORDS + slotWord;
    int changes = 0;
    int letters = 0;
    for (int i = 0, at = samples.start + word; i < samples.count; i++, at += samples.sampleWords) {
      if (samples.words[at] != samples.words[at + samples.table.words()]) {
        changes++;
        for (int k = 0; k < Long.BYTES; k++) {
          letters += isLetter(byteAt(samples, i, word * Long.BYTES + k)) ? 1 : 0;
        }
      }
    }
    return changes * 8 > samples.count && letters > changes * 5;
  }

  private static long changedBytes(Sampler samples, int word) {
    long changed = 0;
    for (int i = 0, at = samples.start + word; i < samples.count; i++, at += samples.sampleWords) {
      changed |= samples.words[at] ^ samples.words[at + samples.table.words()];
    }
    return changed;
  }

  private static int byteAt(Sampler samples, int sample, int place) {
    return (int) samples.valueAt(samples.at(sample), place) & 0xFF;
  }

  private static boolean isLetter(int value) {
    return value >= ' ' && value <= '~';
  }

  /** Short strings tend to follow a byte that holds twice their length, plus one. */
  private static boolean isLengthByte(int value) {
    return value % 2 == 1 && value < ' ';
  }
}
