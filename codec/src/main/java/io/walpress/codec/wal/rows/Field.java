package io.walpress.codec.wal.rows;

import io.walpress.codec.DamagedException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An aligned number of 1, 2, 4 or 8 bytes in a table's rows, laid out for the coders' inner loops.
 * Immutable.
 *
 * <p>Each choice takes two longs: its base, and an <em>entry</em> that packs the rest.
 */
final class Field {
  static final int MAX_CHOICES = 24;

  /**
   * What a plan says about a field.
   *
   * @param place where it is: see {@link Table#wordOf}
   * @param choices with a complete prefix code, in the order that the encoder tries them
   */
  record Spec(int place, int bytes, List<Choice> choices) {
    void write(BitWriter out, int previousEnd) {
      out.putSmall(place - previousEnd);
      out.put(Integer.numberOfTrailingZeros(bytes), 2);
      for (Choice choice : choices) {
        out.putSmall(choice.codeBits());
        boolean elsewhere = choice.source() != Choice.ZERO && choice.source() != place;
        out.putSmall(elsewhere ? 2 : choice.source() == place ? 1 : 0);
        if (elsewhere) {
          out.put(choice.source(), Table.PLACE_BITS);
        }
        out.putSmall(choice.extraBits());
        out.putSigned(choice.base() + half(choice.extraBits(), choice.source()));
      }
    }

    static Spec read(BitReader in, int previousEnd, int slotEnd) {
      int place = previousEnd + in.getSmall(slotEnd - previousEnd - 1);
      int bytes = 1 << in.get(2);
      List<Choice> choices = new ArrayList<>();
      int free = 1 << Choice.MAX_CODE_BITS;
      while (free > 0 && choices.size() < MAX_CHOICES) {
        int codeBits = in.getSmall(Choice.MAX_CODE_BITS);
        int kind = in.getSmall(2);
        int source = kind == 2 ? (int) in.get(Table.PLACE_BITS) : kind * place;
        int extraBits = in.getSmall(Choice.MAX_EXTRA_BITS);
        choices.add(
            new Choice(source, in.getSigned() - half(extraBits, source), extraBits, codeBits));
        free -= 1 << (Choice.MAX_CODE_BITS - codeBits);
      }
      if (free != 0 || place % bytes != 0) {
        throw new DamagedException("a plan has an impossible field");
      }
      return new Spec(place, bytes, choices);
    }

    /** Ranges of differences tend to be centred on 0, so it is their middle that is stored. */
    private static long half(int extraBits, int source) {
      return source == Choice.ZERO ? 0 : 1L << extraBits >> 1;
    }
  }

  /** The field's first byte in the row; in the foot it is negative and counts from the end. */
  final int offset;

  /** Rows whose head is no longer than this lack the field. It is -1 in the foot. */
  final int start;

  final int word;
  final int shift;
  final long valueMask;

  /** The choices in the encoder's order, each entry with its code. */
  final long[] choices;

  /** The choices by the next bits of the stream, masked with {@link #lookupMask}. */
  final long[] lookup;

  final int lookupMask;
  final @Nullable Field next;

  Field(Spec spec, Table table, @Nullable Field next) {
    this.next = next;
    offset = table.offsetOf(spec.place());
    start = Math.max(offset, -1);
    word = table.wordOf(spec.place());
    shift = spec.place() % Long.BYTES * Byte.SIZE;
    valueMask = Words.lowBytes(spec.bytes());
    int longest = 0;
    for (Choice choice : spec.choices()) {
      longest = Math.max(longest, choice.codeBits());
    }
    lookupMask = (1 << longest) - 1;
    lookup = new long[2 << longest];
    choices = new long[2 * spec.choices().size()];
    assignCodes(spec.choices(), table, longest);
  }

  /** A canonical prefix code, with its bits reversed since the stream is read from the low end. */
  private void assignCodes(List<Choice> list, Table table, int longest) {
    int nextCode = 0;
    for (int bits = 0; bits <= longest; bits++, nextCode <<= 1) {
      for (int i = 0; i < list.size(); i++) {
        Choice choice = list.get(i);
        if (choice.codeBits() == bits) {
          int code = Integer.reverse(nextCode++) >>> -bits;
          choices[2 * i] = entry(choice, table, code);
          choices[2 * i + 1] = choice.base();
          for (int peeked = code; peeked <= lookupMask; peeked += 1 << bits) {
            lookup[2 * peeked] = choices[2 * i];
            lookup[2 * peeked + 1] = choice.base();
          }
        }
      }
    }
  }

  private static long entry(Choice choice, Table table, int code) {
    int sourceShift = choice.source() % Long.BYTES * Byte.SIZE;
    int totalBits = choice.codeBits() + choice.extraBits();
    return (long) table.wordOf(choice.source()) << 32
        | (long) code << 24
        | sourceShift << 16
        | choice.codeBits() << 8
        | totalBits;
  }

  /** The code and the extra bits together. */
  static int totalBits(long entry) {
    return (int) entry & 0xFF;
  }

  static int codeBits(long entry) {
    return (int) entry >>> 8 & 0x3F;
  }

  static int code(long entry) {
    return (int) entry >>> 24;
  }

  /** The value of the entry's source. Its bits above the field's width mean nothing. */
  static long source(long entry, long[] state) {
    return state[(int) (entry >>> 32)] >>> ((int) entry >>> 16);
  }

  /** Puts a value in the field's place in its table's slot. */
  void store(long[] state, long value) {
    long old = state[word];
    state[word] = old ^ ((old >>> shift ^ value) & valueMask) << shift;
  }
}
