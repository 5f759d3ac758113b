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

  int uses;
  int repeats;

  /** The average {@link Cost} of a text that it spells. */
  int cost;

  private int stores;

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
    byte[] stored = texts.data.array();
    int last = literals.length - 1;
    int at = from;
    for (int i = 0; ; i++) {
      int start = texts.start(literals[i]);
      int length = texts.end(literals[i]) - start;
      if (length > to - at
          || !Arrays.equals(stored, start, start + length, data, at, at + length)) {
        return i;
      }
      at += length;
      if (i == last) {
        return at == to ? -1 : i;
      }
      int end = hasMessage && i == last - 1 ? to : grain.tokenEnd(data, at, to);
      if (end == at && length == 0) {
        return i;
      }
      bounds[2 * i] = at;
      bounds[2 * i + 1] = end;
      at = end;
    }
  }

  /** Whether to store the text in hand, which lets it be referred to but takes memory. */
  boolean shouldStore() {
    boolean store = uses % PROBE_PERIOD < PROBES || stores < (long) STORES_PER_REPEAT * repeats;
    stores += store ? 1 : 0;
    return store;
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
