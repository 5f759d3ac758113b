package io.walpress.codec.text;

import io.walpress.codec.ByteReader;
import io.walpress.codec.Bytes;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Finds, makes or widens the template for a text, and codes the text by it. A new template has
 * slots only where data is obvious; a constant becomes a slot when a like text differs there.
 */
final class TemplateEncoder {
  /** A field's later templates must be earned, and share the slots of its earlier ones. */
  private static final int FREE_TEMPLATES = 24;

  /** A text that can be spelled member by member gets a template only if that is common. */
  private static final int SIGHTINGS_BESIDE_MEMBERS = 12;

  private static final int MAX_REMEMBERED = 1 << 13;

  private final Model model;
  private final ValueEncoder values;
  private final Tokens tokens = new Tokens();

  /** From a name of {@link FieldNames} to its field's id. */
  private final LongMap fieldsByName = new LongMap();

  /** How often each skeleton was turned down. */
  private final LongMap sightings = new LongMap();

  /** By depth, where the values of the matched template's slots begin and end. */
  private final int[][] bounds = new int[Template.MAX_DEPTH][0];

  private int mostSlots;
  private int separator;

  /** The tokens of the shape that {@link #find} returned, if its template is yet to be defined. */
  private int @Nullable [] undefined;

  TemplateEncoder(Model model, ValueEncoder values) {
    this.model = model;
    this.values = values;
  }

  private int[] bounds(int depth) {
    if (bounds[depth].length < 2 * mostSlots) {
      bounds[depth] = new int[2 * mostSlots];
    }
    return bounds[depth];
  }

  /** The quick way to a shape, for {@link #encode} to follow. */
  @Nullable Shape match(Piece text) {
    Field field = text.slot().field;
    return field.templates.isEmpty() || !text.canHaveTemplate()
        ? null
        : Shapes.of(field).match(model.texts, text, bounds(text.depth()));
  }

  /** The thorough way to a shape, which may be a new one, for {@link #encode} to follow. */
  @Nullable Shape find(Piece text) {
    separator = 0;
    Shape matched = match(text);
    if (matched != null
        || !text.canHaveTemplate()
        || Content.isShapeless(text.data(), text.from(), text.to())) {
      return matched;
    }
    Field field = text.slot().field;
    boolean hasStructure = tokens.cut(text.data(), text.from(), text.to(), text.depth() == 0);
    separator = field.id == Model.MEMBER ? 0 : tokens.separator();
    return hasStructure ? findByTokens(field, text) : null;
  }

  private @Nullable Shape findByTokens(Field field, Piece text) {
    int[] hashes = new int[tokens.count];
    Arrays.setAll(hashes, tokens::hash);
    Shapes shapes = Shapes.of(field);
    Shape shape = shapes.nearest(tokens, hashes);
    if (shape != null && shape.match(model.texts, text, bounds(text.depth())) == Matcher.MATCHED) {
      shapes.moveToFront(shape);
      return shape;
    }
    if (!model.hasRoomForTemplate()) {
      return null;
    }
    return shape == null ? create(field, hashes) : widen(shape, hashes);
  }

  /** Whether the shape that {@link #find} last returned is new or widened. */
  boolean needsDefinition() {
    return undefined != null;
  }

  /** The byte that separates the members of the text that {@link #find} last saw, or 0. */
  int separator() {
    return separator;
  }

  private @Nullable Shape create(Field field, int[] hashes) {
    Shapes shapes = Shapes.of(field);
    if (tokens.isProse() || !isWorthATemplate(shapes)) {
      return null;
    }
    long[] names = FieldNames.of(tokens, field);
    for (int i = 0; i < hashes.length; i++) {
      if (tokens.isSureToVary(i) || fieldsByName.get(names[i]) != 0) {
        hashes[i] = Shape.VARIES;
      }
    }
    int index = field.templates.size();
    Shape shape = new Shape(field, index, tokens.grain, tokens.hasMessage, tokens.skeleton, hashes);
    shapes.add(shape);
    undefined = hashes;
    return shape;
  }

  private boolean isWorthATemplate(Shapes shapes) {
    if (shapes.size() < FREE_TEMPLATES || (separator == 0 && shapes.hasEarnedAnother())) {
      return true;
    }
    if (sightings.size() >= MAX_REMEMBERED) {
      sightings.clear();
    }
    int seen = sightings.get(tokens.skeleton);
    sightings.put(tokens.skeleton, seen + 1);
    return seen >= (separator == 0 ? 1 : SIGHTINGS_BESIDE_MEMBERS);
  }

  private @Nullable Shape widen(Shape shape, int[] hashes) {
    for (int i = 0; i < hashes.length; i++) {
      if (hashes[i] != shape.tokens[i]) {
        hashes[i] = Shape.VARIES;
      }
    }
    if (Arrays.equals(hashes, shape.tokens)) {
      return null;
    }
    Shapes.of(shape.field).moveToFront(shape);
    undefined = hashes;
    return shape;
  }

  /** Codes the text that the shape was just returned for: the template, and then its slots. */
  void encode(Shape shape, Piece text) {
    Field field = shape.field;
    if (undefined == null) {
      model.layout.codeTemplate(field, Layout.FIRST_TEMPLATE + shape.index);
    } else {
      define(shape, undefined, text);
      undefined = null;
    }
    Layout.noteTemplate(field, shape.index);
    Shapes.of(field).noteUse(shape);
    int before = model.odds.coder.bitsWritten();
    Slot[] slots = shape.matcher(model.texts).slots;
    int[] places = bounds[text.depth()];
    for (int i = 0; i < slots.length; i++) {
      values.encode(slots[i], text.data(), places[2 * i], places[2 * i + 1], text.depth() + 1);
    }
    int cost = Cost.BIT * (model.odds.coder.bitsWritten() - before);
    shape.cost = shape.uses == 1 ? cost : Cost.average(shape.cost, cost);
  }

  private void define(Shape shape, int[] pattern, Piece text) {
    Field field = shape.field;
    boolean isNew = shape.index == field.templates.size();
    model.layout.codeTemplate(field, isNew ? Layout.NEW_TEMPLATE : Layout.CHANGED_TEMPLATE);
    if (!isNew) {
      model.layout.codeCount(field.templates.size() - 1, shape.index);
    }
    Slot[] slots = new Slot[(int) Arrays.stream(pattern).filter(t -> t == Shape.VARIES).count()];
    int[] literals = new int[slots.length + 1];
    mostSlots = Math.max(mostSlots, slots.length);
    int[] places = bounds(text.depth());
    long[] names = FieldNames.of(tokens, field);
    int at = text.from();
    for (int token = 0, slot = 0, kept = 0; token < pattern.length; token++) {
      if (pattern[token] == Shape.VARIES) {
        literals[slot] = values.encodeLiteral(tokens.data, at, tokens.start(token));
        if (!isNew && shape.tokens[token] == Shape.VARIES) {
          values.encodeSlotCode(Layout.KEPT_SLOT);
          slots[slot] = shape.template().slots[kept++];
        } else {
          slots[slot] = defineSlot(names[token], shape.index >= FREE_TEMPLATES);
        }
        at = tokens.end(token);
        places[2 * slot] = tokens.start(token);
        places[2 * slot++ + 1] = at;
      }
    }
    literals[slots.length] = values.encodeLiteral(tokens.data, at, text.to());
    values.encodeSlotCode(Layout.END);
    shape.redefine(pattern);
    model.addTemplate(field, shape.index, new Template(literals, slots));
  }

  private Slot defineSlot(long name, boolean shared) {
    int known = fieldsByName.get(name);
    int code = known == 0 ? Layout.NEW_FIELD : Layout.KNOWN_FIELD + 2 * known + (shared ? 1 : 0);
    Slot like = known == 0 ? null : model.field(known).newestSlot;
    values.encodeSlotCode(code);
    Slot slot = model.layout.slotOf(code);
    fieldsByName.put(name, slot.field.id);
    if (like != null && like != slot) {
      Chooser.of(slot).adopt(Chooser.of(like));
    }
    return slot;
  }

  void save(Bytes out) {
    fieldsByName.save(out);
    for (int id = 0; id < model.fieldCount(); id++) {
      for (int index = 0; index < model.field(id).templates.size(); index++) {
        Shapes.of(model.field(id)).get(index).save(out);
      }
    }
  }

  /** Reads what was saved for the model that was just restored. */
  void restore(ByteReader in) {
    fieldsByName.restore(in);
    for (int id = 0; id < model.fieldCount(); id++) {
      Field field = model.field(id);
      for (int index = 0; index < field.templates.size(); index++) {
        Shapes.of(field).add(Shape.restore(in, field, index));
        mostSlots = Math.max(mostSlots, field.templates.get(index).slots.length);
      }
    }
  }

  long memoryBytes() {
    long total = fieldsByName.memoryBytes() + sightings.memoryBytes() + tokens.memoryBytes();
    for (int id = 0; id < model.fieldCount(); id++) {
      Shapes shapes = model.field(id).shapes;
      total += shapes == null ? 0 : shapes.memoryBytes();
    }
    return total;
  }
}
