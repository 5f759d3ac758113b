package io.walpress.codec.text;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The shapes of one field, and the ways in which an encoder finds the one for a text. */
final class Shapes {
  /** How many literals to compare before cutting the text into tokens is quicker. */
  private static final int PATIENCE = 80;

  private static final int MAX_LATEST = 64;

  /** Once a skeleton has this many shapes that were of no use, its wording is taken for data. */
  private static final int MAX_UNUSED_SIBLINGS = 3;

  /** When many constants of a well-used shape change at once, it is another kind of text. */
  private static final int ESTABLISHED_USES = 6;

  private static final int MANY_DIFFERENCES = 6;

  private static final int MAX_SIBLINGS = 24;

  private static final int MATCHES_PER_SHAPE = 4;

  /** What a shape, and each literal of its matcher, take on the heap, generously. */
  private static final int SHAPE_BYTES = 256;

  private static final int LITERAL_BYTES = 64;

  /** By their index among the field's templates. */
  private Shape[] all = new Shape[0];

  /** The indexes of those last found by a search, the latest first. */
  private int[] latest = new int[0];

  private final Map<Long, Shape> bySkeleton = new HashMap<>();
  private int previous;
  private int matches;

  static Shapes of(Field field) {
    if (field.shapes == null) {
      field.shapes = new Shapes();
    }
    return field.shapes;
  }

  int size() {
    return all.length;
  }

  Shape get(int index) {
    return all[index];
  }

  void add(Shape shape) {
    all = Arrays.copyOf(all, shape.index + 1);
    all[shape.index] = shape;
    shape.sibling = bySkeleton.put(shape.skeleton, shape);
    latest = Arrays.copyOf(latest, Math.min(all.length, MAX_LATEST));
    moveToFront(shape.index, latest.length - 1);
  }

  /** A shape that matches among the likely ones, with its values' places left in bounds. */
  @Nullable Shape match(Texts texts, Piece text, int[] bounds) {
    int first = all[previous].successor;
    if (all[first].match(texts, text, bounds) == Matcher.MATCHED) {
      return all[first];
    }
    int second = all[previous].formerSuccessor;
    int patience = PATIENCE;
    for (int i = -1; i < latest.length && patience > 0; i++) {
      int index = i < 0 ? second : latest[i];
      if (index != first && (i < 0 || index != second)) {
        int progress = all[index].match(texts, text, bounds);
        if (progress == Matcher.MATCHED) {
          return i < 0 ? all[index] : all[moveToFront(index, i)];
        }
        patience -= 1 + progress;
      }
    }
    return null;
  }

  void moveToFront(Shape shape) {
    int position = 0;
    while (position < latest.length - 1 && latest[position] != shape.index) {
      position++;
    }
    moveToFront(shape.index, position);
  }

  private int moveToFront(int index, int position) {
    System.arraycopy(latest, 0, latest, 1, position);
    latest[0] = index;
    return index;
  }

  /** The shape that the tokens fit, or nearly enough to widen it. */
  @Nullable Shape nearest(Tokens tokens, int[] hashes) {
    Shape nearest = null;
    int fewest = Integer.MAX_VALUE;
    int siblings = 0;
    int unused = 0;
    for (Shape shape = bySkeleton.get(tokens.skeleton); shape != null; shape = shape.sibling) {
      int differences = differences(shape, tokens, hashes);
      if (differences < fewest) {
        nearest = shape;
        fewest = differences;
      }
      siblings++;
      unused += shape.uses <= 1 ? 1 : 0;
    }
    boolean crowded = unused >= MAX_UNUSED_SIBLINGS || siblings >= MAX_SIBLINGS;
    return fewest < Template.MAX_SLOTS || crowded ? nearest : null;
  }

  /** How many constant tokens differ, plus {@link Template#MAX_SLOTS} if it reads differently. */
  private static int differences(Shape shape, Tokens tokens, int[] hashes) {
    if (shape.tokens.length != hashes.length || shape.grain != tokens.grain) {
      return Integer.MAX_VALUE;
    }
    int differences = 0;
    int agreement = 0;
    for (int i = 0; i < hashes.length; i++) {
      if (shape.tokens[i] != Shape.VARIES) {
        boolean same = shape.tokens[i] == hashes[i];
        differences += same ? 0 : 1;
        agreement += !tokens.isWording(i) ? 0 : same ? 1 : -2;
      }
    }
    boolean isOther = shape.uses >= ESTABLISHED_USES && differences >= MANY_DIFFERENCES;
    return differences + (agreement < 0 || isOther ? Template.MAX_SLOTS : 0);
  }

  boolean hasEarnedAnother() {
    return all.length < matches / MATCHES_PER_SHAPE;
  }

  void noteUse(Shape shape) {
    Shape before = all[previous];
    if (before.successor != shape.index) {
      before.formerSuccessor = before.successor;
      before.successor = shape.index;
    }
    previous = shape.index;
    matches += shape.uses++ > 0 ? 1 : 0;
  }

  long memoryBytes() {
    long total = 0;
    for (Shape shape : all) {
      total += SHAPE_BYTES + (long) Integer.BYTES * shape.tokens.length;
      total += (long) LITERAL_BYTES * shape.template().literals.length;
    }
    return total;
  }
}
