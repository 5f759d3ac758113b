package io.walpress.codec.text;

import io.walpress.codec.ByteReader;
import io.walpress.codec.Bytes;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Codes the value of a slot: as a number, as a text that is already stored, or spelled out. */
final class ValueEncoder {
  /** Longer lines hardly ever repeat whole, so they are neither looked up nor stored. */
  private static final int MAX_STORED_LINE_BYTES = 320;

  /** Noise, and anything else without a template, goes to the bulk beyond these lengths. */
  private static final int MAX_NOISE_BYTES = Codes.MAX_BYTES;

  private static final int MAX_WORDS_BYTES = 8 << 10;
  private static final int MAX_BINARY_BYTES = 32;

  /** What one chooser takes on the heap with its candidates, generously. */
  private static final int CHOOSER_BYTES = 400;

  final TextIndex index;
  final WordsEncoder words;
  final TemplateEncoder templates;

  private final Model model;
  private final Bytes bulk;
  private final Scout scout;
  private final Form forms = new Form();

  /** By a text's id, the shape that spelled it. */
  private @Nullable Shape[] origins = new Shape[0];

  ValueEncoder(Model model, Bytes bulk) {
    this.model = model;
    this.bulk = bulk;
    index = new TextIndex(model.texts);
    words = new WordsEncoder(model);
    templates = new TemplateEncoder(model, this);
    scout = new Scout(model);
  }

  Chooser chooser(Slot slot) {
    Chooser chooser = slot.chooser;
    if (chooser == null) {
      chooser = new Chooser(slot);
      slot.chooser = chooser;
    }
    return chooser;
  }

  /** Codes a line, or a header's name or value. */
  void encodeLine(Slot slot, byte[] data, int from, int to) {
    scout.valuesInLine = 0;
    encode(slot, data, from, to, 0);
  }

  void encode(Slot slot, byte[] data, int quotedFrom, int quotedTo, int depth) {
    int quote = Quotes.around(data, quotedFrom, quotedTo);
    int from = quotedFrom + Quotes.length(quote);
    int to = quotedTo - Quotes.length(quote);
    Chooser chooser = chooser(slot);
    scout.valuesInLine++;
    long expected = chooser.expected(model);
    if (model.texts.has(expected)
        && model.texts.holds(model.texts.idOf(expected), data, from, to)) {
      noteRepeat(model.texts.idOf(expected));
      encodeExpected(slot, chooser, quote, expected);
      return;
    }
    int form = chooser.numberForm;
    long number = Form.quote(form) == quote ? forms.parse(form, data, from, to) : Source.NONE;
    if (number == Source.NONE) {
      form = forms.guess(data, from, to, form) | quote;
      number = forms.parse(form, data, from, to);
      if (number == Source.NONE) {
        encodeText(slot, chooser, quote, data, from, to, depth);
        return;
      }
      chooser.numberForm = form;
    }
    encodeKnown(slot, chooser, form, number, expected);
  }

  private void encodeKnown(Slot slot, Chooser chooser, int form, long value, long expected) {
    if (value == expected) {
      encodeExpected(slot, chooser, form, value);
    } else {
      chooser.choose(model, scout, value);
      encodeChoice(slot, chooser, form, value);
    }
  }

  private void encodeExpected(Slot slot, Chooser chooser, int form, long value) {
    slot.codeRule(model, Op.EXACT, chooser.hit(), form);
    model.learn(slot, value);
  }

  private void encodeChoice(Slot slot, Chooser choice, int form, long value) {
    Rule rule = slot.codeRule(model, choice.op, choice.source, form);
    if (choice.op != Op.EXACT) {
      rule.codeValue(model, slot, choice.operand);
    }
    model.learn(slot, choice.op, value);
  }

  private void encodeText(
      Slot slot, Chooser chooser, int quote, byte[] data, int from, int to, int depth) {
    boolean storable = depth > 0 ? slot.id != Model.MEMBER : to - from <= MAX_STORED_LINE_BYTES;
    Shape shape =
        slot.last == Texts.DROPPED ? templates.match(slot.field, data, from, to, depth) : null;
    if (shape != null && !(storable && shape.isWorthStoring())) {
      encodeByTemplate(slot, shape, false, quote, data, from, to, depth);
      return;
    }
    int id = storable ? index.find(data, from, to) : TextIndex.ABSENT;
    if (id != TextIndex.ABSENT) {
      chooser.choose(model, scout, Texts.valueOf(id));
      if (isWorthRecalling(slot, id, chooser.cost)) {
        encodeChoice(slot, chooser, quote, Texts.valueOf(id));
        return;
      }
    }
    int uuid = to - from == Uuids.BYTES ? Uuids.sourceOf(data, from, to) : Uuids.NO_UUID;
    if (uuid != Uuids.NO_UUID) {
      learnNew(
          slot, Op.UUID, Uuids.code(model, slot.codeRule(model, Op.UUID, uuid, quote), data, from));
      return;
    }
    shape = shape != null ? shape : templates.find(slot.field, data, from, to, depth);
    if (shape != null) {
      encodeByTemplate(
          slot, shape, storable && shape.isWorthStoring(), quote, data, from, to, depth);
    } else if (templates.separator() != 0) {
      encodeMembers(slot, templates.separator(), quote, data, from, to, depth);
    } else {
      encodeWithoutTemplate(slot, chooser, quote, data, from, to);
    }
  }

  /** Optional members make endless templates, so each member is given a template of its own. */
  private void encodeMembers(
      Slot slot, int separator, int quote, byte[] data, int from, int to, int depth) {
    slot.codeRule(model, Op.MEMBERS, Source.ZERO, quote);
    Slot member = model.slots.get(Model.MEMBER);
    for (int at = from, end; at < to; at = end) {
      end = Tokens.memberEnd(separator, data, at, to);
      encodeText(member, chooser(member), Quotes.NONE, data, at, end, depth + 1);
      model.layout.codeLastMember(end == to);
    }
    model.learn(slot, Op.MEMBERS, Texts.DROPPED);
  }

  /** A template with few slots can spell a text for less than it costs to say which it is. */
  private boolean isWorthRecalling(Slot slot, int id, int cost) {
    Shape origin = originOf(id);
    boolean worthIt = origin == null || origin.field != slot.field || cost + Cost.BIT < origin.cost;
    if (worthIt) {
      noteRepeat(id);
    }
    return worthIt;
  }

  private @Nullable Shape originOf(int id) {
    return id < origins.length ? origins[id] : null;
  }

  private void noteRepeat(int id) {
    Shape origin = originOf(id);
    if (origin != null) {
      origin.repeats++;
    }
  }

  private void encodeByTemplate(
      Slot slot, Shape shape, boolean store, int quote, byte[] data, int from, int to, int depth) {
    Op op = store ? Op.TEMPLATE : Op.PASSING_TEMPLATE;
    slot.codeRule(model, op, Source.ZERO, quote);
    templates.encode(shape, data, from, to, depth);
    if (op == Op.TEMPLATE) {
      int id = model.texts.add(data, from, to);
      if (id >= origins.length) {
        origins = Arrays.copyOf(origins, id + id / 2 + 16);
      }
      origins[id] = shape;
      shape.stores++;
      learnNew(slot, op, id);
    } else {
      model.learn(slot, op, Texts.DROPPED);
    }
  }

  private void encodeWithoutTemplate(
      Slot slot, Chooser chooser, int quote, byte[] data, int from, int to) {
    boolean binary = Content.isBinary(data, from, to);
    boolean code = binary || Content.isCode(data, from, to) || Content.isNoise(data, from, to);
    if (to - from > (binary ? MAX_BINARY_BYTES : code ? MAX_NOISE_BYTES : MAX_WORDS_BYTES)) {
      encodeBulk(slot, quote, data, from, to);
    } else if (code) {
      chooser.alphabet = Alphabet.fitting(chooser.alphabet, data, from, to);
      encodeCode(slot, chooser.alphabet, quote, data, from, to);
    } else {
      encodeWords(slot, quote, data, from, to);
    }
  }

  private void encodeCode(Slot slot, int alphabet, int quote, byte[] data, int from, int to) {
    Rule rule = slot.codeRule(model, Op.CODE, alphabet, quote);
    learnNew(slot, Op.CODE, Codes.code(model, slot, rule, data, from, to));
  }

  private void encodeWords(Slot slot, int quote, byte[] data, int from, int to) {
    slot.codeRule(model, Op.WORDS, Source.ZERO, quote);
    learnNew(slot, Op.WORDS, words.encode(slot.field, data, from, to));
  }

  void encodeBulk(Slot slot, int quote, byte[] data, int from, int to) {
    Rule rule = slot.codeRule(model, Op.BULK, Source.ZERO, quote);
    Numbers.codeCount(model.odds, rule.numbers(model.odds), to - from, to - from);
    bulk.put(data, from, to - from);
    model.learn(slot, Op.BULK, Texts.DROPPED);
  }

  private void learnNew(Slot slot, Op op, int id) {
    index.add(id);
    model.learn(slot, op, Texts.valueOf(id));
  }

  /** Codes a literal of a template's definition, and returns the id of its text. */
  int encodeLiteral(byte[] data, int from, int to) {
    Slot slot = model.slots.get(Model.LITERAL);
    int id = index.find(data, from, to);
    if (id == TextIndex.ABSENT) {
      encodeWords(slot, Quotes.NONE, data, from, to);
    } else {
      encodePart(slot, Form.TEXT, Texts.valueOf(id));
    }
    return model.texts.idOf(slot.last);
  }

  void encodeSlotCode(int code) {
    encodePart(model.slots.get(Model.SLOT_CODE), Form.of(Form.DECIMAL, 0, 0), code);
  }

  private void encodePart(Slot slot, int form, long value) {
    Chooser chooser = chooser(slot);
    scout.valuesInLine = 2;
    encodeKnown(slot, chooser, form, value, chooser.expected(model));
  }

  void save(Bytes out) {
    templates.save(out);
    model.slots.forEach(slot -> chooser(slot).save(out));
    for (int id = 0; id < model.texts.count(); id++) {
      Shape origin = originOf(id);
      out.putVarint(origin == null ? 0 : origin.field.id + 1L);
      if (origin != null) {
        out.putVarint(origin.index);
      }
    }
  }

  /** Reads what was saved for the model that was just restored. */
  void restore(ByteReader in) {
    templates.restore(in);
    model.slots.forEach(slot -> chooser(slot).restore(in));
    origins = new Shape[model.texts.count()];
    for (int id = 0; id < origins.length; id++) {
      int field = in.getCount(model.fieldCount()) - 1;
      if (field >= 0) {
        origins[id] = templates.shape(model.field(field), in.getCount(Model.MAX_TEMPLATES));
      }
    }
  }

  long memoryBytes() {
    return (long) CHOOSER_BYTES * model.slots.size()
        + (long) Integer.BYTES * origins.length
        + index.memoryBytes()
        + words.memoryBytes()
        + templates.memoryBytes();
  }
}
