package io.walpress.codec.text;

/** How a rule comes by its value. The format stores the position in this list. */
enum Op {
  /** It is the source's value. */
  EXACT,
  /** It is the source's value plus a coded difference. */
  DELTA,
  /** It is a recent value of the source's field, by its age. */
  RECENT,
  /** It is in the vocabulary of the slot's field, by its rank. */
  RANKED,
  /** It is a stored text, by how many were stored since. */
  STORED,
  /** It is a new text, spelled by a template, and stored. */
  TEMPLATE,
  /** It is spelled by a template, and not stored. */
  PASSING_TEMPLATE,
  /** It is a list of values of the slot {@link Model#MEMBER}, and not stored. */
  MEMBERS,
  /** It is a new text, spelled by {@link Words}. */
  WORDS,
  /** It is a new text, spelled by {@link Codes}. */
  CODE,
  /** It is a new text, spelled by {@link Uuids}. */
  UUID,
  /** It is the next bytes of the batch's bulk, and not stored. */
  BULK;

  private static final Op[] ALL = values();

  static Op of(int number) {
    return ALL[number];
  }

  @SuppressWarnings("EnumOrdinal") // The list is the format.
  int number() {
    return ordinal();
  }

  boolean hasSource() {
    return this == EXACT || this == DELTA || this == RECENT;
  }

  /** Whether it takes its value from where values are remembered anyway. */
  boolean recalls() {
    return this == EXACT || this == RECENT || this == RANKED;
  }
}
