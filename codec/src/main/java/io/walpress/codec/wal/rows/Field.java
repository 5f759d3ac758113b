package io.walpress.codec.wal.rows;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A {@link FieldSpec}, laid out for the coders' inner loops. Immutable. */
final class Field {
  /** The field's first byte in the row; in the foot it is negative and counts from the end. */
  final int offset;

  /** Rows whose head is no longer than this lack the field. It is -1 in the foot. */
  final int start;

  final int shift;
  private final int word;
  private final long maskInWord;

  /** The encoder's view of the choices: the first of a chain. */
  final Option options;

  /** The decoder's view: by the top bits of the stream. */
  private final Option[] lookup;

  private final int lookupShift;

  final @Nullable Field next;

  Field(FieldSpec spec, Table table, @Nullable Field next) {
    this.next = next;
    offset = table.offsetOf(spec.place());
    start = Math.max(offset, -1);
    word = table.wordOf(spec.place());
    shift = spec.shift();
    maskInWord = spec.maskInWord();
    List<Choice> choices = spec.choices();
    int longest = 0;
    for (Choice choice : choices) {
      longest = Math.max(longest, choice.codeBits());
    }
    lookupShift = Long.SIZE - longest;
    lookup = new Option[1 << longest];
    int[] codes = canonicalCodes(choices, longest);
    Option chain = null;
    int i = choices.size();
    do {
      Choice choice = choices.get(--i);
      chain = new Option(choice, codes[i], table, Words.lowBytes(spec.bytes()), chain);
      int spare = longest - choice.codeBits();
      Arrays.fill(lookup, codes[i] << spare, (codes[i] + 1) << spare, chain);
    } while (i > 0);
    options = chain;
  }

  /** Shorter codes come first, and those of one length in the choices' order. */
  private static int[] canonicalCodes(List<Choice> choices, int longest) {
    int[] codes = new int[choices.size()];
    for (int bits = 0, next = 0; bits <= longest; bits++, next <<= 1) {
      for (int i = 0; i < codes.length; i++) {
        if (choices.get(i).codeBits() == bits) {
          codes[i] = next++;
        }
      }
    }
    return codes;
  }

  /** The option whose code the peeked bits begin with. */
  Option optionFor(long peeked) {
    return lookupShift == Long.SIZE ? options : lookup[(int) (peeked >>> lookupShift)];
  }

  /** Puts a value in the field's place in its table's slot. */
  void store(long[] state, long value) {
    state[word] = (state[word] & ~maskInWord) | ((value << shift) & maskInWord);
  }
}
