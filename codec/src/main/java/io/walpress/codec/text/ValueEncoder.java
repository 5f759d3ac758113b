package io.walpress.codec.text;

import io.walpress.codec.ByteReader;
import io.walpress.codec.Bytes;

/** Codes the value of a slot as a number or as a stored text, and has any other text spelled. */
final class ValueEncoder {
  /** What one chooser takes on the heap with its candidates, generously. */
  private static final int CHOOSER_BYTES = 400;

  /** The values before one in a definition that may be its key: a literal and a slot code. */
  private static final int DEFINITION_KEYS = 2;

  final Speller speller;

  private final Model model;
  private final Scout scout;
  private final Form forms = new Form();

  ValueEncoder(Model model, Bytes bulk, Governor governor) {
    this.model = model;
    speller = new Speller(model, this, bulk, governor);
    scout = new Scout(model);
  }

  /** Codes a line, or a header's name or value. */
  void encodeLine(Slot slot, byte[] data, int from, int to) {
    scout.valuesInLine = 0;
    encode(slot, data, from, to, 0);
  }

  /** Codes bytes that are left to zstd. */
  void encodeBulk(Slot slot, byte[] data, int from, int to) {
    speller.inBulk(new Piece(slot, Quotes.NONE, data, from, to, 0));
  }

  /** Tries first what the slot's last values make likely, because each attempt takes time. */
  void encode(Slot slot, byte[] data, int quotedFrom, int quotedTo, int depth) {
    int quote = Quotes.around(data, quotedFrom, quotedTo);
    int from = quotedFrom + Quotes.length(quote);
    int to = quotedTo - Quotes.length(quote);
    scout.valuesInLine++;
    if (slot.last == Texts.DROPPED
        && speller.spellIfPassing(new Piece(slot, quote, data, from, to, depth))) {
      return;
    }
    Chooser chooser = Chooser.of(slot);
    long expected = chooser.expected(model);
    if (model.texts.has(expected)
        && model.texts.holds(model.texts.idOf(expected), data, from, to)) {
      speller.origins.noteRepeat(model.texts.idOf(expected));
      encodeExpected(slot, chooser, quote, expected);
      return;
    }
    int form = chooser.numberForm;
    long number = Form.quote(form) == quote ? forms.parse(form, data, from, to) : Source.NONE;
    if (number == Source.NONE) {
      form = forms.guess(data, from, to, form) | quote;
      number = forms.parse(form, data, from, to);
    }
    if (number != Source.NONE) {
      chooser.numberForm = form;
      encodeKnown(slot, chooser, form, number, expected);
    } else if (!Piece.isStorable(slot, to - from, depth)
        || !recall(slot, chooser, quote, speller.index.find(data, from, to))) {
      speller.spell(new Piece(slot, quote, data, from, to, depth));
    }
  }

  /** Codes a text by its id if it has one and that pays, and says if it did. */
  private boolean recall(Slot slot, Chooser chooser, int quote, int id) {
    if (id == TextIndex.ABSENT) {
      return false;
    }
    chooser.choose(model, scout, Texts.valueOf(id));
    if (speller.origins.isCheaperToRespell(id, slot.field, chooser.cost)) {
      return false;
    }
    speller.origins.noteRepeat(id);
    encodeChoice(slot, chooser, quote, Texts.valueOf(id));
    return true;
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

  /** Codes a literal of a template's definition, and returns the id of its text. */
  int encodeLiteral(byte[] data, int from, int to) {
    Piece text = new Piece(model.slots.get(Model.LITERAL), Quotes.NONE, data, from, to, 0);
    int id = speller.index.find(data, from, to);
    if (id == TextIndex.ABSENT) {
      speller.inWords(text);
    } else {
      encodeInDefinition(text.slot(), Form.TEXT, Texts.valueOf(id));
    }
    return model.texts.idOf(text.slot().last);
  }

  void encodeSlotCode(int code) {
    encodeInDefinition(model.slots.get(Model.SLOT_CODE), Form.of(Form.DECIMAL, 0, 0), code);
  }

  private void encodeInDefinition(Slot slot, int form, long value) {
    Chooser chooser = Chooser.of(slot);
    scout.valuesInLine = DEFINITION_KEYS;
    encodeKnown(slot, chooser, form, value, chooser.expected(model));
  }

  void save(Bytes out) {
    speller.templates.save(out);
    speller.origins.save(out, model);
    model.slots.forEach(slot -> Chooser.of(slot).save(out));
  }

  /** Reads what was saved for the model that was just restored. */
  void restore(ByteReader in) {
    speller.templates.restore(in);
    speller.origins.restore(in, model);
    model.slots.forEach(slot -> Chooser.of(slot).restore(in, model));
  }

  long memoryBytes() {
    return (long) CHOOSER_BYTES * model.slots.size() + speller.memoryBytes();
  }
}
