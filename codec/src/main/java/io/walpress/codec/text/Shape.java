package io.walpress.codec.text;

import io.walpress.codec.ByteReader;
import io.walpress.codec.Bytes;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** What only an encoder knows about one of a field's templates: how to match it, and widen it. */
final class Shape {
  /** Stands for a token that is a slot. */
  static final int VARIES = 0;

  /** Only templates whose texts come again have them stored. */
  private static final int STORES_PER_REPEAT = 12;

  /** The first few of so many texts are always stored, to see whether they have begun to repeat. */
  private static final int PROBE_PERIOD = 1024;

  private static final int PROBES = 32;

  private static final int TELLING_LITERAL = 4;
  private static final int TELLING_VALUE = 19;

  final Field field;
  final int index;
  final Grain grain;
  final boolean hasMessage;
  final long skeleton;

  /** For each token, its hash or {@link #VARIES}. */
  final int[] tokens;

  /** The previous shape with the same skeleton. */
  @Nullable Shape sibling;

  /** The shape that came after this one last time. */
  @Nullable Shape successor;

  /** By slot, the length of its last value: positive if the next may be taken to have it too. */
  private int[] lengths = new int[0];

  int uses;
  int stores;
  int repeats;

  /** The average {@link Cost} of a text that it spells. */
  int cost;

  Shape(Field field, int index, Grain grain, boolean hasMessage, long skeleton, int[] tokens) {
    this.field = field;
    this.index = index;
    this.grain = grain;
    this.hasMessage = hasMessage;
    this.skeleton = skeleton;
    this.tokens = tokens;
  }

  Template template() {
    return field.templates.get(index);
  }

  /**
   * Matches a text, and notes the start and end of each slot's value in {@code bounds}.
   *
   * @return -1 if it matches, and otherwise how many slots it got past
   */
  int mismatch(Texts texts, byte[] data, int from, int to, int[] bounds) {
    int[] literals = template().literals;
    if (!isAt(texts, literals[0], data, from, to)) {
      return 0;
    }
    if (lengths.length != literals.length) {
      lengths = new int[literals.length];
    }
    int at = from + texts.length(literals[0]);
    for (int slot = 0; slot < literals.length - 1; slot++) {
      int next = literals[slot + 1];
      int end = at + lengths[slot];
      if (lengths[slot] <= 0 || !isAt(texts, next, data, end, to)) {
        end = hasMessage && slot == literals.length - 2 ? to : grain.tokenEnd(data, at, to);
        if (!isAt(texts, next, data, end, to) || (end == at && texts.length(literals[slot]) == 0)) {
          return slot + 1;
        }
        noteLength(slot, end - at, texts.length(next));
      }
      bounds[2 * slot] = at;
      bounds[2 * slot + 1] = end;
      at = end + texts.length(next);
    }
    return at == to ? -1 : literals.length;
  }

  private static boolean isAt(Texts texts, int literal, byte[] data, int at, int to) {
    return texts.length(literal) <= to - at && texts.isAt(literal, data, at);
  }

  /** Trusts a length that came twice, where the literal after it would expose a wrong guess. */
  private void noteLength(int slot, int length, int literalLength) {
    boolean telling =
        literalLength >= TELLING_LITERAL || (literalLength > 0 && length >= TELLING_VALUE);
    lengths[slot] =
        telling && (lengths[slot] == -length || literalLength >= 2 * TELLING_LITERAL)
            ? length
            : -length;
  }

  /** Whether to store the text in hand, which lets it be referred to but takes memory. */
  boolean isWorthStoring() {
    return uses % PROBE_PERIOD < PROBES || stores < (long) STORES_PER_REPEAT * repeats;
  }

  void save(Bytes out) {
    out.put(Arrays.asList(Grain.values()).indexOf(grain));
    out.put(hasMessage ? 1 : 0);
    out.putLong(skeleton);
    for (int count : new int[] {uses, repeats, cost, stores, tokens.length}) {
      out.putVarint(count);
    }
    StoredArrays.put(out, tokens, tokens.length);
  }

  static Shape restore(ByteReader in, Field field, int index) {
    Grain grain = Grain.values()[in.get()];
    boolean hasMessage = in.get() == 1;
    long skeleton = in.getLong();
    int[] counts = new int[4];
    Arrays.setAll(counts, i -> in.getCount(Integer.MAX_VALUE));
    int[] tokens = StoredArrays.get(in, new int[0], in.getCount(Template.MAX_SLOTS));
    Shape shape = new Shape(field, index, grain, hasMessage, skeleton, tokens);
    shape.uses = counts[0];
    shape.repeats = counts[1];
    shape.cost = counts[2];
    shape.stores = counts[3];
    return shape;
  }
}
