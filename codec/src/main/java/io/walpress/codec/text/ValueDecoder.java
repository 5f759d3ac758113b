package io.walpress.codec.text;

import io.walpress.codec.ByteReader;
import io.walpress.codec.Bytes;
import io.walpress.codec.DamagedException;
import java.util.Arrays;

/** Undoes {@link ValueEncoder}. */
final class ValueDecoder {
  private static final byte[] UNKNOWN = {};

  private final Model model;
  private final Form forms = new Form();
  private ByteReader bulk = new ByteReader(UNKNOWN);
  private Bytes out = new Bytes();
  private int limit;

  ValueDecoder(Model model) {
    this.model = model;
  }

  void readBulkFrom(ByteReader in) {
    bulk = in;
  }

  /** Appends a value to {@code target}, which may come to hold {@code maxSize} bytes. */
  void decodeLine(Slot slot, Bytes target, int maxSize) {
    out = target;
    limit = maxSize;
    decode(slot, 0);
  }

  private void decode(Slot slot, int depth) {
    Rule rule = decodeRule(slot);
    int quote = Form.quote(rule.form);
    Quotes.put(quote, out);
    long value;
    if (rule.op == Op.TEMPLATE || rule.op == Op.PASSING_TEMPLATE) {
      value = decodeByTemplate(slot.field, rule.op == Op.TEMPLATE, depth);
    } else if (rule.op == Op.MEMBERS) {
      value = decodeMembers(depth);
    } else if (rule.op == Op.BULK) {
      value = decodeBulk(rule);
    } else {
      value = decodeValue(slot, rule);
      if (Form.isText(rule.form)) {
        model.texts.copyTo(model.texts.idOf(value), out);
      } else {
        forms.print(rule.form, value, out);
      }
    }
    Quotes.put(quote, out);
    model.learn(slot, rule.op, value);
    if (out.size() > limit) {
      throw new DamagedException("its records are longer than its header says");
    }
  }

  private Rule decodeRule(Slot slot) {
    return slot.codeRule(model, Op.EXACT, Source.ZERO, Form.TEXT);
  }

  private long decodeValue(Slot slot, Rule rule) {
    if (rule.op == Op.WORDS) {
      return Texts.valueOf(WordsDecoder.decode(model, slot.field));
    }
    if (rule.op == Op.CODE) {
      return Texts.valueOf(Codes.code(model, slot, rule, UNKNOWN, 0, 0));
    }
    if (rule.op == Op.UUID) {
      return Texts.valueOf(Uuids.code(model, rule, UNKNOWN, 0));
    }
    return rule.codeValue(model, slot, 0);
  }

  private long decodeBulk(Rule rule) {
    int length = Numbers.codeCount(model.odds, rule.numbers(model.odds), bulk.remaining(), 0);
    out.put(bulk.array(), bulk.take(length), length);
    return Texts.DROPPED;
  }

  private long decodeByTemplate(Field field, boolean stored, int depth) {
    Template template = decodeTemplate(field);
    int start = out.size();
    for (int i = 0; i < template.slots.length; i++) {
      int before = out.size();
      model.texts.copyTo(template.literals[i], out);
      decodePart(template.slots[i], depth, before);
    }
    model.texts.copyTo(template.literals[template.slots.length], out);
    return stored ? Texts.valueOf(model.texts.add(out.array(), start, out.size())) : Texts.DROPPED;
  }

  private long decodeMembers(int depth) {
    do {
      decodePart(model.slots.get(Model.MEMBER), depth, out.size());
    } while (!model.layout.codeLastMember(false));
    return Texts.DROPPED;
  }

  /** Decodes a value within another. Each must get the output further, so that decoding ends. */
  private void decodePart(Slot slot, int depth, int sizeBefore) {
    if (depth == Template.MAX_DEPTH) {
      throw new DamagedException("its values nest too deeply");
    }
    decode(slot, depth + 1);
    if (out.size() == sizeBefore) {
      throw new DamagedException("a part of a value is empty");
    }
  }

  private Template decodeTemplate(Field field) {
    int choice = model.layout.codeTemplate(field, 0);
    int index = choice - Layout.FIRST_TEMPLATE;
    if (choice == Layout.NEW_TEMPLATE) {
      index = field.templates.size();
      model.addTemplate(field, index, decodeDefinition(new Slot[0]));
    } else if (choice == Layout.CHANGED_TEMPLATE) {
      index = model.layout.codeCount(field.templates.size() - 1, 0);
      model.addTemplate(field, index, decodeDefinition(field.templates.get(index).slots));
    }
    Layout.noteTemplate(field, index);
    return field.templates.get(index);
  }

  private Template decodeDefinition(Slot[] replaced) {
    int[] literals = new int[Template.MAX_SLOTS + 1];
    Slot[] slots = new Slot[Template.MAX_SLOTS];
    for (int count = 0, kept = 0; count < Template.MAX_SLOTS; count++) {
      literals[count] = model.texts.idOf(decodeUnprinted(Model.LITERAL));
      int code = Math.toIntExact(decodeUnprinted(Model.SLOT_CODE));
      if (code == Layout.END) {
        return new Template(Arrays.copyOf(literals, count + 1), Arrays.copyOf(slots, count));
      }
      slots[count] = code == Layout.KEPT_SLOT ? replaced[kept++] : model.layout.slotOf(code);
    }
    throw new DamagedException("a template has too many slots");
  }

  private long decodeUnprinted(int slotId) {
    Slot slot = model.slots.get(slotId);
    Rule rule = decodeRule(slot);
    long value = decodeValue(slot, rule);
    model.learn(slot, rule.op, value);
    return value;
  }
}
