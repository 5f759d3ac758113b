package io.walpress.codec.text;

import io.walpress.codec.ByteReader;
import io.walpress.codec.Bytes;

/** Codes what lies around values: null entries, line ends, headers and the choice of template. */
final class Layout {
  /** What follows a line: the end of its entry, a newline and another line, or a last newline. */
  static final int NO_NEWLINE = 0;

  static final int NEWLINE = 1;
  static final int LAST_NEWLINE = 2;

  /** Choices of template below the first that the field has. */
  static final int NEW_TEMPLATE = 0;

  static final int CHANGED_TEMPLATE = 1;
  static final int FIRST_TEMPLATE = 2;

  /** The values of the slot {@link Model#SLOT_CODE}, which follow each literal of a definition. */
  static final int END = 0;

  static final int KEPT_SLOT = 1;
  static final int NEW_FIELD = 2;

  /** Plus twice a field's id for a new slot, and plus one more for its newest. */
  static final int KNOWN_FIELD = 3;

  /** No line but one in the bulk is longer. */
  static final int MAX_LINE_BYTES = 1 << 16;

  /** More headers than this go to the bulk, which the count after it says. */
  static final int MAX_HEADERS = 62;

  static final int BULK_HEADERS = MAX_HEADERS + 1;

  /** Header names beyond this many share one slot. */
  private static final int MAX_HEADER_SLOTS = 256;

  private static final int HEADER_VALUE = 2;
  private static final int NULLS = 0;
  private static final int HAS_HEADERS = NULLS + 2 * 3;
  private static final int SAME_TEMPLATE = HAS_HEADERS + 1;
  private static final int CARRIAGE_RETURN = SAME_TEMPLATE + 1;
  private static final int ENDING_CONTEXTS = 16;
  private static final int ENDINGS = CARRIAGE_RETURN + 1;
  private static final int MEMBER_CONTEXTS = 256;
  private static final int LAST_MEMBER = ENDINGS + 2 * ENDING_CONTEXTS * LAST_NEWLINE;
  private static final int CELLS = LAST_MEMBER + MEMBER_CONTEXTS;

  private final Model model;
  private final LongMap headerSlots = new LongMap();
  private int cells;
  private int counts;
  private int wasNull;

  Layout(Model model) {
    this.model = model;
  }

  /** Codes whether the entry for a slot is null: a value, a key or else a header's value. */
  boolean codeNull(int slot, boolean isNull) {
    int cell = cells + NULLS + 2 * Math.min(slot, HEADER_VALUE) + wasNull;
    wasNull = model.odds.codeBit(cell, isNull ? 1 : 0);
    return wasNull == 1;
  }

  int codeEnding(Slot root, int ending) {
    int context = root.id * ENDING_CONTEXTS + (root.field.templateTrail & (ENDING_CONTEXTS - 1));
    return model.odds.codeUnary(cells + ENDINGS + context * LAST_NEWLINE, LAST_NEWLINE, ending);
  }

  boolean codeCarriageReturn(boolean precedesNewline) {
    return model.odds.codeFlag(cells + CARRIAGE_RETURN, precedesNewline);
  }

  boolean codeLastMember(boolean isLast) {
    int context = model.field(Model.MEMBER).templateTrail & (MEMBER_CONTEXTS - 1);
    return model.odds.codeFlag(cells + LAST_MEMBER + context, isLast);
  }

  int codeHeaderCount(int count) {
    boolean any = model.odds.codeFlag(cells + HAS_HEADERS, count > 0);
    return any ? codeCount(BULK_HEADERS, count) : 0;
  }

  /** Codes one of the rare numbers that have no distribution of their own. */
  int codeCount(int max, int count) {
    return Numbers.codeCount(model.odds, counts, max, count);
  }

  /** The slot for the values of the header whose name was just coded. */
  Slot headerSlot() {
    Slot names = model.slots.get(Model.HEADER_NAME);
    long name = headerSlots.size() < MAX_HEADER_SLOTS ? names.last : Source.NONE;
    int id = headerSlots.get(names.last);
    id = id != 0 ? id : headerSlots.get(name);
    if (id == 0) {
      id = model.addSlot(model.addField()).id;
      headerSlots.put(name, id);
    }
    return model.slots.get(id);
  }

  int codeTemplate(Field field, int choice) {
    if (field.templates.size() == 1
        && model.odds.codeFlag(cells + SAME_TEMPLATE, choice == FIRST_TEMPLATE)) {
      return FIRST_TEMPLATE;
    }
    if (field.templates.isEmpty()) {
      return NEW_TEMPLATE;
    }
    long trail = field.templateTrail;
    long owner = (long) field.id << 24;
    return model
        .symbols
        .given(Symbols.Use.TEMPLATE, owner, owner | (trail & 0xFFF), owner | trail)
        .codeIndex(choice);
  }

  static void noteTemplate(Field field, int index) {
    field.templateTrail = (field.templateTrail & 0xFFF) << 12 | index;
  }

  /** The slot that a code stands for, unless it is {@link #END} or {@link #KEPT_SLOT}. */
  Slot slotOf(int code) {
    if (code == NEW_FIELD) {
      return model.addSlot(model.addField());
    }
    Field field = model.field((code - KNOWN_FIELD) / 2);
    Slot newest = field.newestSlot;
    return (code - KNOWN_FIELD) % 2 == 1 && newest != null ? newest : model.addSlot(field);
  }

  void clear() {
    headerSlots.clear();
    cells = model.odds.allocate(CELLS);
    counts = Numbers.allocate(model.odds);
    wasNull = 0;
  }

  void save(Bytes out) {
    headerSlots.save(out);
    out.putVarint(cells);
    out.putVarint(counts);
  }

  void restore(ByteReader in) {
    headerSlots.restore(in);
    cells = in.getCount(model.odds.size() - CELLS);
    counts = in.getCount(model.odds.size());
    wasNull = 0;
  }
}
