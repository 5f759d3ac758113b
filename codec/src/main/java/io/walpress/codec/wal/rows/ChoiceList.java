package io.walpress.codec.wal.rows;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A field's choices in the making, with how many samples took each. For one thread at a time. */
final class ChoiceList {
  private final Choice[] choices = new Choice[FieldSpec.MAX_CHOICES];
  private final int[] counts = new int[FieldSpec.MAX_CHOICES];
  private final int[] codeBits = new int[FieldSpec.MAX_CHOICES];
  private final int[] weights = new int[FieldSpec.MAX_CHOICES];
  private final int[] trees = new int[FieldSpec.MAX_CHOICES];
  private int size;
  private int commonest;

  void clear() {
    size = 0;
    commonest = 0;
  }

  int size() {
    return size;
  }

  void add(int source, long base, int extraBits, int count) {
    add(source, base, 1, extraBits, count);
  }

  void add(int source, long base, int scale, int extraBits, int count) {
    add(new Choice(source, base, extraBits == 0 ? 1 : scale, extraBits, 0), count);
  }

  void add(Choice choice, int count) {
    choices[size] = choice;
    counts[size] = count;
    commonest = count > counts[commonest] ? size : commonest;
    size++;
  }

  /** The last one added, since exact choices come first and ranges by width. */
  Choice widest() {
    return choices[size - 1];
  }

  boolean commonestIsExact() {
    return size > 1 && choices[commonest].cost() == 0;
  }

  int commonestCount() {
    return counts[commonest];
  }

  float bitsOfCommonest(int samples) {
    return (float) samples * choices[commonest].cost();
  }

  List<Choice> onlyCommonest() {
    return List.of(choices[commonest]);
  }

  /** Builds a Huffman code, flattened until it is short enough. Returns the samples' bits. */
  int assignCodes() {
    int floor = 1;
    while (buildTree(floor) > Choice.MAX_CODE_BITS) {
      floor *= 2;
    }
    int bits = 0;
    for (int i = 0; i < size; i++) {
      bits += counts[i] * (codeBits[i] + choices[i].cost());
    }
    return bits;
  }

  private int buildTree(int floor) {
    Arrays.fill(codeBits, 0);
    for (int i = 0; i < size; i++) {
      weights[i] = 2 * counts[i] + floor;
      trees[i] = i;
    }
    int deepest = 0;
    for (int merges = 1; merges < size; merges++) {
      int kept = lightest(-1);
      int merged = lightest(kept);
      weights[kept] += weights[merged];
      for (int i = 0; i < size; i++) {
        if (trees[i] == kept || trees[i] == merged) {
          trees[i] = kept;
          deepest = Math.max(deepest, ++codeBits[i]);
        }
      }
    }
    return deepest;
  }

  private int lightest(int except) {
    int lightest = -1;
    for (int i = 0; i < size; i++) {
      if (trees[i] == i && i != except && (lightest < 0 || weights[i] < weights[lightest])) {
        lightest = i;
      }
    }
    return lightest;
  }

  /** The choices with their codes, cheapest first, so that the first to fit is the best. */
  List<Choice> toList() {
    List<Choice> list = new ArrayList<>(size);
    for (int i = 0; i < size; i++) {
      Choice choice = choices[i].withCode(codeBits[i]);
      int at = i;
      while (at > 0 && list.get(at - 1).cost() > choice.cost()) {
        at--;
      }
      list.add(at, choice);
    }
    return list;
  }
}
