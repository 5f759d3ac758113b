package io.walpress.codec.text;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A numbered set of bytes. Immutable. */
final class Alphabet {
  private static final String DIGITS = range('0', '9');
  private static final String LOWER = range('a', 'z');
  private static final String UPPER = range('A', 'Z');

  static final Alphabet LOWER_HEX = new Alphabet(DIGITS + range('a', 'f'));
  static final Alphabet UPPER_HEX = new Alphabet(DIGITS + range('A', 'F'));
  static final Alphabet BASE64 = new Alphabet(UPPER + LOWER + DIGITS + "+/");

  /** The smaller first. The format stores the position in this list. */
  static final List<Alphabet> ALL =
      List.of(
          new Alphabet(DIGITS),
          LOWER_HEX,
          UPPER_HEX,
          new Alphabet(UPPER),
          new Alphabet(DIGITS + LOWER),
          new Alphabet(DIGITS + UPPER),
          new Alphabet(DIGITS + UPPER + LOWER),
          BASE64,
          new Alphabet(UPPER + LOWER + DIGITS + "-_"),
          new Alphabet(UPPER + LOWER + DIGITS + "+/=-_."),
          new Alphabet(range(0, 255)));

  /** The position of the alphabet that holds every byte. */
  static final int ANY = ALL.size() - 1;

  /** By byte, a bit for each alphabet that holds it. */
  private static final int[] HOLDERS = new int[256];

  static {
    for (int i = 0; i < ALL.size(); i++) {
      for (byte member : ALL.get(i).members) {
        HOLDERS[member & 0xFF] |= 1 << i;
      }
    }
  }

  private final byte[] members;
  private final int[] indexes = new int[256];

  Alphabet(String chars) {
    members = new byte[chars.length()];
    Arrays.fill(indexes, -1);
    for (int i = 0; i < members.length; i++) {
      members[i] = (byte) chars.charAt(i);
      indexes[chars.charAt(i)] = i;
    }
  }

  private static String range(int first, int last) {
    return IntStream.rangeClosed(first, last)
        .mapToObj(Character::toString)
        .collect(Collectors.joining());
  }

  /** The position of the first alphabet that holds all these bytes. */
  static int smallest(byte[] data, int from, int to) {
    return Integer.numberOfTrailingZeros(holders(data, from, to));
  }

  /** The usual alphabet if it holds these bytes and wastes little on them, or else the smallest. */
  static int fitting(int usual, byte[] data, int from, int to) {
    int holders = holders(data, from, to);
    int smallest = Integer.numberOfTrailingZeros(holders);
    boolean close = to - from < 8 || ALL.get(usual).size() < 1.2 * ALL.get(smallest).size();
    return (holders >> usual & 1) == 1 && close ? usual : smallest;
  }

  private static int holders(byte[] data, int from, int to) {
    int holders = -1;
    for (int at = from; at < to && holders != 1 << ANY; at++) {
      holders &= HOLDERS[data[at] & 0xFF];
    }
    return holders;
  }

  int size() {
    return members.length;
  }

  byte get(int index) {
    return members[index];
  }

  /** The byte's number, or -1. */
  int indexOf(byte member) {
    return indexes[member & 0xFF];
  }
}
