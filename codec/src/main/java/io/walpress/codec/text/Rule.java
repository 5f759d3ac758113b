package io.walpress.codec.text;

import io.walpress.codec.ByteReader;
import io.walpress.codec.Bytes;

/** One way in which a slot gets its value and prints it, with what has been learnt about it. */
final class Rule {
  final Op op;

  /** A {@link Source}, or the alphabet of a code, or the style of a uuid. */
  final int source;

  /** A {@link Form}. */
  final int form;

  /** The first of the cells that say, for each context, whether this rule is the one. */
  final int choices;

  int uses;

  /** The time at the start of the last uuid that it spelled. */
  long lastTime;

  private int numbers;
  private int moreNumbers;

  Rule(Op op, int source, int form, int choices) {
    this.op = op;
    this.source = source;
    this.form = form;
    this.choices = choices;
  }

  boolean is(Op otherOp, int otherSource, int otherForm) {
    return op == otherOp && source == otherSource && form == otherForm;
  }

  /** The {@link Numbers} block of the difference, age, rank or length that follows the rule. */
  int numbers(Odds odds) {
    if (numbers == 0) {
      numbers = Numbers.allocate(odds);
    }
    return numbers;
  }

  /** A second block, for a rule that two numbers follow. */
  int moreNumbers(Odds odds) {
    if (moreNumbers == 0) {
      moreNumbers = Numbers.allocate(odds);
    }
    return moreNumbers;
  }

  /**
   * Codes the difference, age, rank or distance that follows a rule for a number or a stored text,
   * and returns the value.
   */
  long codeValue(Model model, Slot slot, long operand) {
    if (op == Op.EXACT) {
      return Source.predict(source, slot, model);
    }
    Odds odds = model.odds;
    if (op == Op.DELTA) {
      return Source.predict(source, slot, model) + Numbers.codeSigned(odds, numbers(odds), operand);
    }
    int back = Numbers.codeCount(odds, numbers(odds), Integer.MAX_VALUE, (int) operand);
    return switch (op) {
      case RECENT -> model.field(Source.field(source)).recent(back);
      case RANKED -> slot.field.vocabulary.use(back);
      default -> Texts.valueOf(model.texts.count() - 1 - back);
    };
  }

  void save(Bytes out) {
    out.put(op.number());
    out.putInt(source);
    out.putInt(form);
    out.putVarint(choices);
    out.putVarint(numbers);
    out.putVarint(moreNumbers);
    out.putInt(uses);
    out.putVarint(lastTime);
  }

  static Rule restore(ByteReader in, Odds odds) {
    Rule rule = new Rule(Op.of(in.get()), in.getInt(), in.getInt(), in.getCount(odds.size()));
    rule.numbers = in.getCount(odds.size());
    rule.moreNumbers = in.getCount(odds.size());
    rule.uses = in.getInt();
    rule.lastTime = in.getVarint() & (Long.MAX_VALUE >> 1);
    return rule;
  }
}
