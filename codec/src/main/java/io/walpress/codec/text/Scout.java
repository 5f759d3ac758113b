package io.walpress.codec.text;

/** Looks through the latest values for a source that would have predicted a costly one. */
final class Scout {
  private static final int WINDOW = 48;

  /** A source must have been this much better to be worth watching. */
  private static final int MARGIN = 2 * Cost.BIT;

  /** Smaller numbers are equal, or sums of others, by chance. */
  private static final int CHANCE_BITS = 6;

  private final Model model;

  /** The window's values, the latest first, as fields and ages within them. */
  private final int[] fields = new int[WINDOW];

  private final int[] ages = new int[WINDOW];
  private final long[] values = new long[WINDOW];
  private int size;

  /** By field, scratch space for counting its values in the window. */
  private byte[] counts = new byte[0];

  /** How many of the latest values belong to the line being coded. */
  int valuesInLine;

  private int bestSource;
  private int bestCost;

  Scout(Model model) {
    this.model = model;
  }

  /** Hands the chooser the best recent value and the best record, where they beat its choice. */
  void search(Chooser chooser, Slot slot, long value) {
    fillWindow();
    begin(chooser);
    for (int i = 0; i < size && !chooser.isCommon(); i++) {
      long recent = values[i];
      int scale = scaleBetween(recent, value);
      rate(Source.recent(fields[i], ages[i], scale), Source.scaled(recent, scale), value);
    }
    offerBest(chooser, value);
    begin(chooser);
    // Of keys that are as good, the line's first is most likely the record's id.
    for (int i = Math.min(size, valuesInLine) - 1; i >= 0; i--) {
      if (ages[i] == 0) {
        rateRecord(fields[i], slot, value);
      }
    }
    rateRecord(slot.field.id, slot, value);
    offerBest(chooser, value);
  }

  private void fillWindow() {
    if (counts.length < model.fieldCount()) {
      counts = new byte[2 * model.fieldCount()];
    }
    size = 0;
    for (int back = 0; back < Math.min(WINDOW, model.history.size()); back++) {
      int field = model.history.fieldAt(back);
      if (counts[field] < Field.RECENTS) {
        fields[size] = field;
        ages[size] = counts[field]++;
        values[size] = model.field(field).recent(ages[size]);
        size++;
      }
    }
    for (int i = 0; i < size; i++) {
      counts[fields[i]] = 0;
    }
  }

  private void begin(Chooser chooser) {
    bestSource = Source.ZERO;
    bestCost = Math.max(1, chooser.cost - MARGIN);
  }

  private void offerBest(Chooser chooser, long value) {
    if (bestSource != Source.ZERO) {
      boolean convincing = bestCost == 0 && !isSmall(value);
      chooser.add(bestSource, convincing ? Cost.ALWAYS * 3 / 4 : Cost.ALWAYS / 8);
    }
  }

  private void rateRecord(int key, Slot slot, long value) {
    int source = Source.record(key);
    long predicted = Source.predict(source, slot, model);
    // A record that says what the field's last value says is only slower.
    if (predicted != Source.NONE && predicted != slot.field.last) {
      rate(source, predicted, value);
    }
  }

  private void rate(int source, long predicted, long value) {
    if (predicted == value) {
      keepIfBest(source, 0);
    } else if (!Texts.isText(value) && !Texts.isText(predicted)) {
      int cost = Cost.ofDifference(value, predicted);
      keepIfBest(source, cost);
      if (cost < chanceOfSum(value)
          && bestCost > Cost.BIT
          && Source.isPlain(source)
          && !isSmall(value - predicted)) {
        rateSums(source, value - predicted);
      }
    }
  }

  /** A sum is only looked for where the source is about as large as the value. */
  private static int chanceOfSum(long value) {
    return Cost.ofNumber(value) + Cost.BIT;
  }

  private void rateSums(int source, long difference) {
    for (int i = 0; i < Math.min(size, WINDOW / 2); i++) {
      if (Math.abs(values[i]) == Math.abs(difference) && ages[i] == 0 && fields[i] != 0) {
        keepIfBest(Source.sum(source, fields[i], values[i] != difference), Cost.BIT);
      }
    }
  }

  private void keepIfBest(int source, int cost) {
    if (cost < bestCost) {
      bestSource = source;
      bestCost = cost;
    }
  }

  private static boolean isSmall(long number) {
    return Numbers.bitLength(Math.abs(number)) <= CHANCE_BITS;
  }

  /** The scale that brings one large number closest to another: ten bits are a factor of 1,000. */
  private static int scaleBetween(long from, long to) {
    if (Math.min(from, to) < 1 << 24 || Texts.isText(Math.max(from, to))) {
      return 0;
    }
    return Source.scaleFor(Math.floorDiv(Numbers.bitLength(to) - Numbers.bitLength(from) + 5, 10));
  }
}
