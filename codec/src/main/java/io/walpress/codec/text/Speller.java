package io.walpress.codec.text;

import io.walpress.codec.Bytes;

/** Codes a text that is not recalled, in the way that suits its content. */
final class Speller {
  /** Beyond these lengths, a text without a template goes to the bulk. */
  private static final int MAX_WORDS_BYTES = 8 << 10;

  private static final int MAX_BINARY_BYTES = 32;

  final TextIndex index;
  final Origins origins = new Origins();
  final WordsEncoder words;
  final TemplateEncoder templates;

  private final Model model;
  private final Bytes bulk;
  private final Governor governor;

  Speller(Model model, ValueEncoder values, Bytes bulk, Governor governor) {
    this.model = model;
    this.bulk = bulk;
    this.governor = governor;
    index = new TextIndex(model.texts);
    words = new WordsEncoder(model);
    templates = new TemplateEncoder(model, values);
  }

  /** Codes a text if it has a likely template whose texts are not stored, and says if it did. */
  boolean spellIfPassing(Piece text) {
    Shape shape = templates.match(text);
    if (shape == null || (text.isStorable() && shape.isWorthStoring())) {
      return false;
    }
    byTemplate(text, shape, Op.PASSING_TEMPLATE);
    return true;
  }

  /** Codes a text that, if it is storable, {@link #index} was last asked for. */
  void spell(Piece text) {
    int uuid = Uuids.sourceOf(text.data(), text.from(), text.to());
    if (uuid != Uuids.NO_UUID && text.length() == Uuids.BYTES && text.isStorable()) {
      int id = Uuids.code(model, codeRule(text, Op.UUID, uuid), text.data(), text.from());
      index.addSought(id);
      learnIndexed(text, Op.UUID, id);
      return;
    }
    Shape shape = templates.find(text);
    boolean isLine = text.slot().id == Model.VALUE || text.slot().id == Model.MEMBER;
    if (isLine && (shape == null ? templates.separator() == 0 : templates.needsDefinition())) {
      governor.noteUnmatched(text.length());
    }
    if (shape != null) {
      boolean store = text.isStorable() && shape.isWorthStoring();
      byTemplate(text, shape, store ? Op.TEMPLATE : Op.PASSING_TEMPLATE);
    } else if (templates.separator() != 0) {
      byMembers(text, templates.separator());
    } else {
      withoutTemplate(text);
    }
  }

  private void byTemplate(Piece text, Shape shape, Op op) {
    codeRule(text, op, Source.ZERO);
    templates.encode(shape, text);
    if (op == Op.TEMPLATE) {
      int id = model.texts.add(text.data(), text.from(), text.to());
      origins.add(id, shape);
      learnNew(text, op, id);
    } else {
      model.learn(text.slot(), op, Texts.DROPPED);
    }
  }

  /** Optional members make endless templates, so each member is given a template of its own. */
  private void byMembers(Piece text, int separator) {
    codeRule(text, Op.MEMBERS, Source.ZERO);
    Slot member = model.slots.get(Model.MEMBER);
    for (int at = text.from(), end; at < text.to(); at = end) {
      end = Tokens.memberEnd(separator, text.data(), at, text.to());
      spell(new Piece(member, Quotes.NONE, text.data(), at, end, text.depth() + 1));
      model.layout.codeLastMember(end == text.to());
    }
    model.learn(text.slot(), Op.MEMBERS, Texts.DROPPED);
  }

  private void withoutTemplate(Piece text) {
    byte[] data = text.data();
    int from = text.from();
    int to = text.to();
    boolean binary = Content.isBinary(data, from, to);
    boolean code = binary || Content.isCode(data, from, to) || Content.isNoise(data, from, to);
    if (text.length() > (binary ? MAX_BINARY_BYTES : code ? Codes.MAX_BYTES : MAX_WORDS_BYTES)) {
      inBulk(text);
    } else if (code) {
      Chooser chooser = Chooser.of(text.slot());
      chooser.alphabet = Alphabet.fitting(chooser.alphabet, data, from, to);
      Rule rule = codeRule(text, Op.CODE, chooser.alphabet);
      learnNew(text, Op.CODE, Codes.code(model, text.slot(), rule, data, from, to));
    } else {
      inWords(text);
    }
  }

  void inWords(Piece text) {
    codeRule(text, Op.WORDS, Source.ZERO);
    learnNew(text, Op.WORDS, words.encode(text.slot().field, text.data(), text.from(), text.to()));
  }

  void inBulk(Piece text) {
    Rule rule = codeRule(text, Op.BULK, Source.ZERO);
    Numbers.codeCount(model.odds, rule.numbers(model.odds), text.length(), text.length());
    bulk.put(text.data(), text.from(), text.length());
    model.learn(text.slot(), Op.BULK, Texts.DROPPED);
  }

  private Rule codeRule(Piece text, Op op, int source) {
    return text.slot().codeRule(model, op, source, text.quote());
  }

  private void learnNew(Piece text, Op op, int id) {
    index.add(id);
    learnIndexed(text, op, id);
  }

  private void learnIndexed(Piece text, Op op, int id) {
    model.texts.setHome(id, text.slot().field.vocabulary.size());
    model.learn(text.slot(), op, Texts.valueOf(id));
  }

  long memoryBytes() {
    return origins.memoryBytes()
        + index.memoryBytes()
        + words.memoryBytes()
        + templates.memoryBytes();
  }
}
