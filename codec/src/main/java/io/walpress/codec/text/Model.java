package io.walpress.codec.text;

import io.walpress.codec.ByteReader;
import io.walpress.codec.Bytes;
import io.walpress.codec.DamagedException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** All that encoder and decoder have learnt in a span, which is the same on both sides. */
final class Model {
  /** The bits of what {@link Field#record} returns. */
  static final int OUTCOME_BITS = 2;

  static final int MAX_FIELDS = 1 << 12;
  static final int MAX_SLOTS = 1 << 14;
  static final int MAX_TEMPLATES = (1 << 12) - 2;

  /** A model that has outgrown one of these starts over. */
  private static final int FULL_CELLS = 1 << 20;

  private static final int FULL_CONTEXTS = 1 << 17;
  private static final int FULL_TEXT_BYTES = 4 << 20;
  private static final int FULL_ENTRIES = 1 << 18;

  /** What one field, slot or template takes on the heap with its rules, generously. */
  private static final int OBJECT_BYTES = 300;

  /** The slots that belong to no template, each with a field of its own. */
  static final int VALUE = 0;

  static final int KEY = 1;
  static final int HEADER_NAME = 2;
  static final int LITERAL = 3;
  static final int SLOT_CODE = 4;
  static final int MEMBER = 5;
  static final int ROOTS = 6;

  final Odds odds = new Odds();
  final Symbols symbols = new Symbols(odds.nibbles);
  final Texts texts = new Texts();
  final History history = new History();
  final Words words = new Words(odds, symbols);
  final Layout layout = new Layout(this);
  final List<Slot> slots = new ArrayList<>();
  private Field[] fields = new Field[0];

  /** The outcomes of the last two values, the later in the low bits. */
  int outcomes;

  private int templates;

  /** The vocabularies' values and the templates' literals. */
  private int entries;

  Field field(int id) {
    return fields[id];
  }

  int fieldCount() {
    return fields.length;
  }

  Field addField() {
    require(fields.length < MAX_FIELDS);
    Field field = new Field(fields.length);
    fields = Arrays.copyOf(fields, field.id + 1);
    fields[field.id] = field;
    return field;
  }

  Slot addSlot(Field field) {
    require(slots.size() < MAX_SLOTS);
    Slot slot = new Slot(slots.size(), field);
    slots.add(slot);
    field.newestSlot = slot;
    return slot;
  }

  /** Appends a template to a field's, or replaces one of them. */
  void addTemplate(Field field, int index, Template template) {
    if (index == field.templates.size()) {
      require(templates++ < MAX_TEMPLATES);
      field.templates.add(template);
    } else {
      field.templates.set(index, template);
    }
    entries += template.literals.length;
  }

  private static void require(boolean withinLimit) {
    if (!withinLimit) {
      throw new DamagedException("it defines more than a text model can hold");
    }
  }

  /** Whether one more template fits, whatever its size. */
  boolean hasRoomForTemplate() {
    return templates < MAX_TEMPLATES
        && fields.length + Template.MAX_SLOTS < MAX_FIELDS
        && slots.size() + Template.MAX_SLOTS < MAX_SLOTS;
  }

  /** Whether it is time to start over, which both sides ask before each line. */
  boolean isFull() {
    return !hasRoomForTemplate()
        || odds.size() > FULL_CELLS
        || odds.nibbles.size() + symbols.size() > FULL_CONTEXTS
        || texts.data.size() > FULL_TEXT_BYTES
        || entries + texts.count() + words.spellings.count() > FULL_ENTRIES;
  }

  /** Takes in the value that a slot has just had. */
  void learn(Slot slot, Op op, long value) {
    if (!op.recalls() && slot.field.vocabulary.offer(value)) {
      entries++;
    }
    learn(slot, value);
  }

  /** Takes in a value that was recalled, and so is not offered to the vocabulary. */
  void learn(Slot slot, long value) {
    int outcome = slot.field.record(value, history);
    slot.last = value;
    outcomes = (outcomes << OUTCOME_BITS | outcome) & ((1 << (2 * OUTCOME_BITS)) - 1);
    slot.lastOutcome = outcome;
  }

  void clear() {
    forget();
    odds.clear();
    symbols.clear();
    texts.clear();
    history.clear();
    words.clear();
    layout.clear();
    for (int i = 0; i < ROOTS; i++) {
      addSlot(addField());
    }
  }

  private void forget() {
    fields = new Field[0];
    slots.clear();
    templates = 0;
    entries = 0;
    outcomes = 0;
  }

  void save(Bytes out) {
    odds.save(out);
    symbols.save(out);
    texts.save(out);
    history.save(out);
    words.save(out);
    layout.save(out);
    out.putVarint(fields.length);
    out.putVarint(slots.size());
    for (Slot slot : slots) {
      out.putVarint(slot.field.id);
      slot.save(out);
    }
    for (Field field : fields) {
      field.save(out);
    }
  }

  void restore(ByteReader in) {
    forget();
    odds.restore(in);
    symbols.restore(in);
    texts.restore(in);
    history.restore(in);
    words.restore(in);
    layout.restore(in);
    for (int left = in.getCount(MAX_FIELDS); left > 0; left--) {
      addField();
    }
    for (int left = in.getCount(MAX_SLOTS); left > 0; left--) {
      addSlot(field(in.getCount(fields.length - 1))).restore(in, odds);
    }
    for (Field field : fields) {
      field.restore(in, this);
      entries += field.vocabulary.size();
    }
  }

  long memoryBytes() {
    long total = (long) OBJECT_BYTES * (fields.length + slots.size() + templates);
    for (Field field : fields) {
      total += field.vocabulary.memoryBytes();
    }
    return total
        + odds.memoryBytes()
        + symbols.memoryBytes()
        + texts.memoryBytes()
        + history.memoryBytes()
        + words.memoryBytes();
  }
}
