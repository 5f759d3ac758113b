package io.walpress.codec.text;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The shapes of one field, and the ways in which an encoder finds the one for a text. */
final class Shapes {
  /** How many literals to compare before cutting the text into tokens is quicker. */
  private static final int PATIENCE = 80;

  private static final int MAX_LATEST = 64;

  /** Once a skeleton has this many shapes that were of no use, its wording is taken for data. */
  private static final int MAX_UNUSED_SIBLINGS = 3;

  private static final int MAX_SIBLINGS = 24;

  private static final int MATCHES_PER_SHAPE = 4;

  /** By their index among the field's templates. */
  final List<Shape> all = new ArrayList<>();

  /** The ones last found by a search, the latest first. */
  private final List<Shape> latest = new ArrayList<>();

  private final Map<Long, Shape> bySkeleton = new HashMap<>();
  private @Nullable Shape previous;
  private int matches;

  void add(Shape shape) {
    all.add(shape);
    shape.sibling = bySkeleton.put(shape.skeleton, shape);
    moveToFront(shape, latest.size());
  }

  /** A shape that matches among the likely ones, with its values' places left in bounds. */
  @Nullable Shape match(Texts texts, byte[] data, int from, int to, int[] bounds) {
    Shape expected = previous == null ? null : previous.successor;
    if (expected != null && expected.mismatch(texts, data, from, to, bounds) < 0) {
      return expected;
    }
    for (int i = 0, patience = PATIENCE; i < latest.size() && patience > 0; i++) {
      Shape shape = latest.get(i);
      int progress = shape == expected ? 0 : shape.mismatch(texts, data, from, to, bounds);
      if (progress < 0) {
        moveToFront(shape, i);
        return shape;
      }
      patience -= 1 + progress;
    }
    return null;
  }

  void moveToFront(Shape shape) {
    int position = latest.indexOf(shape);
    moveToFront(shape, position < 0 ? latest.size() : position);
  }

  private void moveToFront(Shape shape, int position) {
    if (position == latest.size() && position < MAX_LATEST) {
      latest.add(shape);
    }
    for (int i = Math.min(position, MAX_LATEST - 1); i > 0; i--) {
      latest.set(i, latest.get(i - 1));
    }
    latest.set(0, shape);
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
    return differences + (agreement < 0 ? Template.MAX_SLOTS : 0);
  }

  boolean hasEarnedAnother() {
    return all.size() < matches / MATCHES_PER_SHAPE;
  }

  void noteUse(Shape shape) {
    if (previous != null) {
      previous.successor = shape;
    }
    previous = shape;
    matches += shape.uses++ > 0 ? 1 : 0;
  }
}
