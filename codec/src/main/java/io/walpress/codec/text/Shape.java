package io.walpress.codec.text;

import io.walpress.codec.ByteReader;
import io.walpress.codec.Bytes;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** What only an encoder knows about one of a field's templates: how to match it, and widen it. */
final class Shape {
  /** Stands for a token that is a slot. */
  static final int VARIES = 0;

  /** Each text of a shape that comes again earns the storing of this many. */
  private static final int STORES_PER_REPEAT = 8;

  /** The first texts, and a few of each later period, are stored to see whether they repeat. */
  private static final int FIRST_PROBES = 200;

  private static final int PROBE_PERIOD = 1024;
  private static final int PROBES = 32;

  /** Until it has been used this often, its cost is not known. */
  private static final int UNTESTED_USES = 8;

  /** Storing a text that its template spells for less takes time and gains nothing. */
  static final int CHEAP = 3 * Cost.BIT;

  final Field field;
  final int index;
  final Grain grain;
  final boolean hasMessage;
  final long skeleton;

  /** For each token, its hash or {@link #VARIES}. */
  final int[] tokens;

  /** The previous shape with the same skeleton. */
  @Nullable Shape sibling;

  /** The indexes of the last two shapes that came after this one. */
  int successor;

  int formerSuccessor;

  private @Nullable Matcher matcher;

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

  /** What {@link Matcher#match} returns for the text. */
  int match(Texts texts, Piece text, int[] bounds) {
    return matcher(texts).match(texts.data.array(), text.data(), text.from(), text.to(), bounds);
  }

  /** Its template as a matcher, which is made when first needed after each change. */
  Matcher matcher(Texts texts) {
    if (matcher == null) {
      matcher = new Matcher(texts, template(), grain, hasMessage);
    }
    return matcher;
  }

  /** Takes on the tokens of its template's new definition. */
  void redefine(int[] pattern) {
    System.arraycopy(pattern, 0, tokens, 0, pattern.length);
    matcher = null;
  }

  /** Whether to store the text in hand, which lets it be referred to but takes memory. */
  boolean isWorthStoring() {
    boolean probing = uses < FIRST_PROBES || uses % PROBE_PERIOD < PROBES;
    return (probing && (uses < UNTESTED_USES || cost > CHEAP))
        || stores < (long) STORES_PER_REPEAT * repeats;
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
