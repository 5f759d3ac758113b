package io.walpress.codec.text;

import io.walpress.codec.ByteReader;
import io.walpress.codec.Bytes;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A place in a template where a value goes, with the rules that have produced its values. */
final class Slot {
  private static final int MAX_RULES = 16;

  /** The slot's own last outcome, and the last two of any slot. */
  private static final int CONTEXTS = (Field.NEW + 1) << (2 * Model.OUTCOME_BITS);

  /** How firmly a context that is new to a rule believes what the previous context said. */
  private static final int INHERITED_COUNT = 2;

  /** After this many repeats of one rule, a slot asks for that one first, whatever the context. */
  private static final int SETTLED_RUN = 40;

  final int id;
  final Field field;
  long last = Source.NONE;
  int lastOutcome;

  /** The rules, the more used ones roughly first. */
  Rule[] rules = new Rule[0];

  private int lastContext;
  private @Nullable Rule lastRule;

  /** How many times in a row the last rule has repeated, up to {@link #SETTLED_RUN}. */
  private int run;

  /** The {@link Odds} cell that says whether a settled slot stays so. */
  private int settled = Odds.LIKELY;

  /** An encoder's, kept here to spare it a look-up for every value. */
  @Nullable Chooser chooser;

  Slot(int id, Field field) {
    this.id = id;
    this.field = field;
  }

  /** Codes which rule comes next, and then its definition if the slot does not have it yet. */
  Rule codeRule(Model model, Op op, int source, int form) {
    Rule usual = lastRule;
    if (run == SETTLED_RUN && usual != null) {
      int bit = model.odds.coder.codeBit(Odds.chance(settled), usual.is(op, source, form) ? 1 : 0);
      settled = Odds.learn(settled, bit);
      if (bit == 1) {
        return usual;
      }
    }
    Rule rule = codeFromList(model, op, source, form);
    if (rule == usual) {
      run++;
    } else {
      run = 0;
      lastRule = rule;
    }
    return rule;
  }

  private Rule codeFromList(Model model, Op op, int source, int form) {
    Odds odds = model.odds;
    int context = lastOutcome << (2 * Model.OUTCOME_BITS) | model.outcomes;
    int previous = lastContext;
    lastContext = context;
    for (int i = 0; i < rules.length; i++) {
      Rule rule = rules[i];
      if (odds.get(rule.choices + context) == 0) {
        odds.set(
            rule.choices + context,
            Odds.loosen(odds.get(rule.choices + previous), INHERITED_COUNT));
      }
      if (odds.codeFlag(rule.choices + context, rule.is(op, source, form))) {
        promote(i);
        return rule;
      }
    }
    return add(define(model, op, source, form));
  }

  /** Lets a rule pass one that is used far less, which saves asking for that one first. */
  private void promote(int index) {
    Rule rule = rules[index];
    rule.uses++;
    if (index > 0 && rule.uses - rule.uses / 4 > rules[index - 1].uses + 1) {
      rules[index] = rules[index - 1];
      rules[index - 1] = rule;
    }
  }

  private Rule add(Rule rule) {
    if (rules.length < MAX_RULES) {
      rules = Arrays.copyOf(rules, rules.length + 1);
    }
    rules[rules.length - 1] = rule;
    return rule;
  }

  private Rule define(Model model, Op op, int source, int form) {
    int prior = rules.length == 0 ? 0xFF : rules[rules.length - 1].op.number();
    int priorForm = rules.length == 0 ? 0 : rules[rules.length - 1].form;
    Op codedOp = Op.of(part(model, 0, prior).codeNibble(op.number()));
    int codedSource = 0;
    if (codedOp.hasSource() || codedOp == Op.CODE || codedOp == Op.UUID) {
      codedSource = part(model, 1, codedOp.number()).codeByte(source);
      if (codedOp.hasSource()) {
        codedSource |= codeSourceFields(model, codedSource, source);
      }
    }
    int codedForm = part(model, 2, priorForm & 0xFF).codeByte(form);
    if (!Form.isText(codedForm)) {
      codedForm |= part(model, 3, priorForm >> 8).codeByte(form >> 8) << 8;
    }
    return new Rule(codedOp, codedSource, codedForm, model.odds.allocate(CONTEXTS));
  }

  private int codeSourceFields(Model model, int lowByte, int source) {
    int fields = 0;
    if (Source.namesField(lowByte)) {
      boolean isOwn =
          part(model, 4, lowByte).codeNibble(Source.field(source) == field.id ? 1 : 0) > 0;
      fields = (isOwn ? field.id : codeField(model, Source.field(source))) << 8;
    }
    if (part(model, 5, lowByte).codeNibble(Source.addend(source) > 0 ? 1 : 0) > 0) {
      fields |= codeField(model, Source.addend(source)) << 20;
    }
    return fields;
  }

  private int codeField(Model model, int other) {
    return part(model, 6, 0).codeIndex(other);
  }

  private Symbols part(Model model, int part, int context) {
    int both = part << 8 | context;
    return model.symbols.given(Symbols.Use.RULE, part, both, both << 12 | field.id);
  }

  void save(Bytes out) {
    out.putLong(last);
    out.put(lastOutcome);
    out.put(lastContext);
    out.put(rules.length);
    for (Rule rule : rules) {
      rule.save(out);
    }
  }

  void restore(ByteReader in, Odds odds) {
    last = in.getLong();
    lastOutcome = in.getCount(Field.NEW);
    lastContext = in.getCount(CONTEXTS - 1);
    rules = new Rule[in.getCount(MAX_RULES)];
    Arrays.setAll(rules, i -> Rule.restore(in, odds));
  }
}
