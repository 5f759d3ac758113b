package io.walpress.codec.text;

import io.walpress.codec.ByteReader;
import io.walpress.codec.Bytes;
import io.walpress.codec.DamagedException;
import java.util.ArrayList;
import java.util.List;

/** All that encoder and decoder have learnt in a span, which is the same on both sides. */
final class Model {
  /** A value is its field's last one again, an earlier one of that field, or new to it. */
  static final int OUTCOMES = 3;

  static final int MAX_FIELDS = 1 << 12;
  static final int MAX_SLOTS = 1 << 14;
  static final int MAX_TEMPLATES = (1 << 12) - 2;

  /** A model that has outgrown one of these starts over. */
  private static final int FULL_CELLS = 1 << 20;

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
  static final int ROOTS = 5;

  final Odds odds = new Odds();
  final Symbols symbols = new Symbols(odds);
  final Texts texts = new Texts();
  final History history = new History();
  final Words words = new Words(odds, symbols);
  final Layout layout = new Layout(this);
  final List<Slot> slots = new ArrayList<>();
  private final List<Field> fields = new ArrayList<>();

  /** The outcomes of the last two values, as a number in base {@link #OUTCOMES}. */
  int outcomes;

  private int templates;

  /** The vocabularies' values and the templates' literals. */
  private int entries;

  Field field(int id) {
    return fields.get(id);
  }

  int fieldCount() {
    return fields.size();
  }

  Field addField() {
    require(fields.size() < MAX_FIELDS);
    Field field = new Field(fields.size());
    fields.add(field);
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
        && fields.size() + Template.MAX_SLOTS < MAX_FIELDS
        && slots.size() + Template.MAX_SLOTS < MAX_SLOTS;
  }

  /** Whether it is time to start over, which both sides ask before each line. */
  boolean isFull() {
    return !hasRoomForTemplate()
        || odds.size() > FULL_CELLS
        || texts.data.size() > FULL_TEXT_BYTES
        || entries + texts.count() + words.spellings.count() > FULL_ENTRIES;
  }

  /** Takes in the value that a slot has just had. */
  void learn(Slot slot, Op op, long value) {
    Field field = slot.field;
    if (!op.recalls() && field.vocabulary.offer(value)) {
      entries++;
    }
    field.seenAt = history.add(field.id, value);
    int outcome = value == field.recent(0) ? 0 : field.seenAt != History.NOWHERE ? 1 : 2;
    field.push(value);
    slot.last = value;
    outcomes = lastOutcome * OUTCOMES + outcome;
    lastOutcome = outcome;
    slot.lastOutcome = outcome;
  }

  private int lastOutcome;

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
    fields.clear();
    slots.clear();
    templates = 0;
    entries = 0;
    outcomes = 0;
    lastOutcome = 0;
  }

  void save(Bytes out) {
    odds.save(out);
    symbols.save(out);
    texts.save(out);
    history.save(out);
    words.save(out);
    layout.save(out);
    out.putVarint(fields.size());
    out.putVarint(slots.size());
    for (Slot slot : slots) {
      out.putVarint(slot.field.id);
      slot.save(out);
    }
    fields.forEach(field -> field.save(out));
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
      addSlot(field(in.getCount(fields.size() - 1))).restore(in, odds);
    }
    for (Field field : fields) {
      field.restore(in, this);
      entries += field.vocabulary.size();
    }
  }

  long memoryBytes() {
    long total = (long) OBJECT_BYTES * (fields.size() + slots.size() + templates);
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
