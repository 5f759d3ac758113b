package io.walpress.codec.wal.rows;

import io.walpress.codec.DamagedException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * What a plan says about a field.
 *
 * @param place where it is: see {@link Table#wordOf}
 * @param choices with a complete prefix code, in the order that the encoder tries them
 */
record FieldSpec(int place, int bytes, List<Choice> choices) {
  static final int MAX_CHOICES = 24;

  // The kinds of choice, as they are stored.
  private static final int FROM_ZERO = 0;
  private static final int FROM_ITSELF = 1;
  private static final int FROM_ELSEWHERE = 2;
  private static final int LOOSE = 3;

  /** Where in its word the field begins, in bits. */
  int shift() {
    return place % Long.BYTES * Byte.SIZE;
  }

  long maskInWord() {
    return Words.lowBytes(bytes) << shift();
  }

  void write(BitWriter out, int previousEnd) {
    out.putSmall(place - previousEnd);
    out.put(Integer.numberOfTrailingZeros(bytes), 2);
    for (Choice choice : choices) {
      out.putSmall(choice.codeBits());
      write(choice, out);
    }
  }

  private void write(Choice choice, BitWriter out) {
    if (choice.isLoose()) {
      out.putSmall(LOOSE);
      return;
    }
    int kind =
        choice.source() == Choice.ZERO
            ? FROM_ZERO
            : choice.source() == place ? FROM_ITSELF : FROM_ELSEWHERE;
    out.putSmall(kind);
    if (kind == FROM_ELSEWHERE) {
      out.put(choice.source(), Table.PLACE_BITS);
    }
    out.putSmall(choice.extraBits());
    if (choice.extraBits() > 0) {
      out.putSmall(Arrays.binarySearch(Choice.SCALES, choice.scale()));
    }
    out.putSigned(choice.base() + choice.scale() * half(choice.extraBits(), choice.source()));
  }

  private static Choice readChoice(BitReader in, int place) {
    int kind = in.getSmall(LOOSE);
    if (kind == LOOSE) {
      return Choice.LOOSE;
    }
    int source =
        kind == FROM_ZERO
            ? Choice.ZERO
            : kind == FROM_ITSELF ? place : (int) in.get(Table.PLACE_BITS);
    int extraBits = in.getSmall(Choice.MAX_EXTRA_BITS);
    int scale = extraBits == 0 ? 1 : Choice.SCALES[in.getSmall(Choice.SCALES.length - 1)];
    return new Choice(
        source, in.getSigned() - scale * half(extraBits, source), scale, extraBits, 0);
  }

  static FieldSpec read(BitReader in, int previousEnd, int slotEnd) {
    int place = previousEnd + in.getSmall(slotEnd - previousEnd - 1);
    int bytes = 1 << in.get(2);
    List<Choice> choices = new ArrayList<>();
    int free = 1 << Choice.MAX_CODE_BITS;
    while (free > 0 && choices.size() < MAX_CHOICES) {
      int codeBits = in.getSmall(Choice.MAX_CODE_BITS);
      choices.add(readChoice(in, place).withCode(codeBits));
      free -= 1 << (Choice.MAX_CODE_BITS - codeBits);
    }
    if (free != 0 || place % Long.BYTES + bytes > Long.BYTES) {
      throw new DamagedException("a plan has an impossible field");
    }
    return new FieldSpec(place, bytes, choices);
  }

  /** Ranges of differences tend to be centred on 0, so it is their middle that is stored. */
  private static long half(int extraBits, int source) {
    return source == Choice.ZERO ? 0 : 1L << extraBits >> 1;
  }
}
