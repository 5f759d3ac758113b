package io.walpress.codec.text;

/**
 * A text on its way into a slot: its bytes without the quotes, and how many templates enclose it.
 */
@SuppressWarnings("ArrayRecordComponent") // A view of the input, never compared.
record Piece(Slot slot, int quote, byte[] data, int from, int to, int depth) {
  /** Longer lines hardly ever repeat whole. */
  private static final int MAX_STORED_LINE_BYTES = 320;

  int length() {
    return to - from;
  }

  /** Whether it is looked up among the stored texts, and may become one. */
  boolean isStorable() {
    return isStorable(slot, length(), depth);
  }

  static boolean isStorable(Slot slot, int length, int depth) {
    return depth > 0 ? slot.id != Model.MEMBER : length <= MAX_STORED_LINE_BYTES;
  }

  /** A header's name picks the slot of its value, so it has to stay one and the same text. */
  boolean canHaveTemplate() {
    return depth < Template.MAX_DEPTH && length() > 1 && slot.id != Model.HEADER_NAME;
  }
}
