package io.walpress.codec.text;

import io.walpress.codec.Bytes;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Codes the value of a slot: as a number, as a text that is already stored, or spelled out. */
final class ValueEncoder {
  /** Longer lines hardly ever repeat whole, so they are neither looked up nor stored. */
  private static final int MAX_STORED_LINE_BYTES = 320;

  /** Noise, and anything else without a template, goes to the bulk beyond these lengths. */
  private static final int MAX_NOISE_BYTES = 256;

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
  private @Nullable Chooser[] choosers = new Chooser[0];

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
    if (slot.id >= choosers.length) {
      choosers = Arrays.copyOf(choosers, 2 * slot.id + 16);
    }
    Chooser chooser = choosers[slot.id];
    if (chooser == null) {
      chooser = new Chooser(slot);
      chooser.adopt(slot);
      choosers[slot.id] = chooser;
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
    int form = chooser.numberForm;
    long number = Form.quote(form) == quote ? forms.parse(form, data, from, to) : Source.NONE;
    if (number == Source.NONE) {
      form = forms.guess(data, from, to, form) | quote;
      number = forms.parse(form, data, from, to);
    }
    if (number == Source.NONE) {
      encodeText(slot, chooser, quote, data, from, to, depth);
    } else {
      chooser.numberForm = form;
      chooser.choose(model, scout, number);
      encodeChoice(slot, chooser, form, number);
    }
    scout.valuesInLine++;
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
    boolean storable = depth > 0 || to - from <= MAX_STORED_LINE_BYTES;
    int id = storable ? index.find(data, from, to) : TextIndex.ABSENT;
    if (id != TextIndex.ABSENT) {
      chooser.choose(model, scout, Texts.valueOf(id));
      if (isWorthRecalling(slot, id, chooser.cost)) {
        encodeChoice(slot, chooser, quote, Texts.valueOf(id));
        return;
      }
    }
    int uuid = Codes.uuidSource(data, from, to);
    if (uuid >= 0) {
      encodeCode(slot, uuid, quote, data, from, to);
    } else if (!encodeByTemplate(slot, quote, data, from, to, depth, storable)) {
      encodeWithoutTemplate(slot, chooser, quote, data, from, to);
    }
  }

  /** A template with few slots can spell a text for less than it costs to say which it is. */
  private boolean isWorthRecalling(Slot slot, int id, int cost) {
    Shape origin = id < origins.length ? origins[id] : null;
    if (origin == null) {
      return true;
    }
    boolean worthIt =
        origin.field != slot.field
            || (origin.cost > Cost.BIT && cost <= origin.cost + 3 * Cost.BIT);
    origin.repeats += worthIt ? 1 : 0;
    return worthIt;
  }

  private boolean encodeByTemplate(
      Slot slot, int quote, byte[] data, int from, int to, int depth, boolean storable) {
    if (depth == Template.MAX_DEPTH || to - from < 2) {
      return false;
    }
    Shape shape = templates.match(slot.field, data, from, to, depth);
    if (shape == null && !Content.isNoise(data, from, to) && !Content.isBinary(data, from, to)) {
      shape = templates.find(slot.field, data, from, to, depth);
    }
    if (shape == null) {
      return false;
    }
    Op op = storable && shape.shouldStore() ? Op.TEMPLATE : Op.PASSING_TEMPLATE;
    slot.codeRule(model, op, Source.ZERO, quote);
    templates.encode(shape, data, from, to, depth);
    if (op == Op.TEMPLATE) {
      int id = model.texts.add(data, from, to);
      if (id >= origins.length) {
        origins = Arrays.copyOf(origins, id + id / 2 + 16);
      }
      origins[id] = shape;
      learnNew(slot, op, id);
    } else {
      model.learn(slot, op, Texts.DROPPED);
    }
    return true;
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
    Numbers.code(model.odds, rule.numbers(model.odds), to - from);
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
      encodeKnown(slot, Form.TEXT, Texts.valueOf(id));
    }
    return model.texts.idOf(slot.last);
  }

  void encodeSlotCode(int code) {
    encodeKnown(model.slots.get(Model.SLOT_CODE), Form.of(Form.DECIMAL, 0, 0), code);
  }

  private void encodeKnown(Slot slot, int form, long value) {
    Chooser chooser = chooser(slot);
    scout.valuesInLine = 2;
    chooser.choose(model, scout, value);
    encodeChoice(slot, chooser, form, value);
  }

  long memoryBytes() {
    return (long) CHOOSER_BYTES * model.slots.size()
        + (long) Integer.BYTES * origins.length
        + index.memoryBytes()
        + words.memoryBytes()
        + templates.memoryBytes();
  }
}
