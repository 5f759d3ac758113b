package io.walpress.codec.text;

import io.walpress.codec.LittleEndian;
import java.util.Arrays;

/** A template in the form in which an encoder matches texts against it quickly. */
final class Matcher {
  static final int MATCHED = -1;

  /** A literal this long is unlikely to follow a wrong guess at the length of a value. */
  private static final int TELLING_LITERAL = 8;

  /** Nor does a value this long have the same length twice by chance. */
  private static final int TELLING_VALUE = 19;

  /** One literal, and what is known of the value before it. */
  private static final class Literal {
    final int start;
    final int length;

    /** Its first and last eight bytes, and which of the first it has. */
    final long head;

    final long tail;
    final long mask;

    /** The length of the last value before it: positive if the next may be taken to have it too. */
    int valueLength;

    Literal(Texts texts, int id) {
      start = texts.start(id);
      length = texts.length(id);
      mask = length >= Long.BYTES ? -1 : (1L << (Byte.SIZE * length)) - 1;
      head = Ascii.eightBytes(texts.data.array(), start) & mask;
      tail = Ascii.eightBytes(texts.data.array(), start + Math.max(0, length - Long.BYTES));
    }

    boolean isAt(byte[] stored, byte[] data, int at, int to) {
      if (length > to - at || (Ascii.eightBytes(data, at) & mask) != head) {
        return false;
      }
      int last = length - Long.BYTES;
      return last <= 0
          || (LittleEndian.getLong(data, at + last) == tail
              && (last <= Long.BYTES
                  || Arrays.equals(stored, start + 8, start + last, data, at + 8, at + last)));
    }

    void noteValue(int latest) {
      boolean steady = valueLength == -latest && (length > 3 || latest >= TELLING_VALUE);
      valueLength = length >= TELLING_LITERAL || (length > 0 && steady) ? latest : -latest;
    }
  }

  final Slot[] slots;
  private final Literal[] literals;
  private final Grain grain;

  /** The slot that takes all the rest of the text, or -1. */
  private final int messageSlot;

  Matcher(Texts texts, Template template, Grain grain, boolean hasMessage) {
    this.grain = grain;
    slots = template.slots;
    messageSlot = hasMessage ? slots.length - 1 : -1;
    literals = new Literal[template.literals.length];
    Arrays.setAll(literals, i -> new Literal(texts, template.literals[i]));
  }

  /**
   * Matches a text, and notes the start and end of each slot's value in {@code bounds}.
   *
   * @param stored the bytes of the model's texts
   * @return {@link #MATCHED}, or else how many literals it got past
   */
  int match(byte[] stored, byte[] data, int from, int to, int[] bounds) {
    if (!literals[0].isAt(stored, data, from, to)) {
      return 0;
    }
    int at = from + literals[0].length;
    for (int slot = 0; slot < literals.length - 1; slot++) {
      Literal next = literals[slot + 1];
      int end = at + next.valueLength;
      if (end <= at || !next.isAt(stored, data, end, to)) {
        end = slot == messageSlot ? to : grain.tokenEnd(data, at, to);
        if (!next.isAt(stored, data, end, to) || (end == at && literals[slot].length == 0)) {
          return slot + 1;
        }
        next.noteValue(end - at);
      }
      bounds[2 * slot] = at;
      bounds[2 * slot + 1] = end;
      at = end + next.length;
    }
    return at == to ? MATCHED : literals.length;
  }
}
