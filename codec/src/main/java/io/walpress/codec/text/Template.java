package io.walpress.codec.text;

import io.walpress.codec.ByteReader;
import io.walpress.codec.Bytes;

/** The shape of a text: a literal, and then pairs of a slot and a literal. Immutable. */
final class Template {
  static final int MAX_SLOTS = 1024;

  /** Slots hold texts that have templates in turn, down to this depth. */
  static final int MAX_DEPTH = 6;

  /** Ids of {@link Texts}, one more than there are slots. */
  final int[] literals;

  final Slot[] slots;

  Template(int[] literals, Slot[] slots) {
    this.literals = literals;
    this.slots = slots;
  }

  void save(Bytes out) {
    out.putVarint(slots.length);
    for (int literal : literals) {
      out.putVarint(literal);
    }
    for (Slot slot : slots) {
      out.putVarint(slot.id);
    }
  }

  static Template restore(ByteReader in, Model model) {
    Slot[] slots = new Slot[in.getCount(MAX_SLOTS)];
    int[] literals = new int[slots.length + 1];
    for (int i = 0; i < literals.length; i++) {
      literals[i] = in.getCount(model.texts.count() - 1);
    }
    for (int i = 0; i < slots.length; i++) {
      slots[i] = model.slots.get(in.getCount(model.slots.size() - 1));
    }
    return new Template(literals, slots);
  }
}
