package io.walpress.codec.text;

import io.walpress.codec.ByteReader;
import io.walpress.codec.Bytes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What slots with the same meaning share across templates, such as all that follow one JSON key.
 */
final class Field {
  static final int RECENTS = 8;

  /** The outcomes of a value: it is the field's last one again, an earlier one, or new to it. */
  static final int REPEATED = 0;

  static final int KNOWN = 1;
  static final int NEW = 2;

  final int id;
  final Vocabulary vocabulary = new Vocabulary();

  /** The templates that spell this field's texts. */
  final List<Template> templates = new ArrayList<>();

  /** The last two choices among {@link #templates}, the later in the low half. */
  int templateTrail;

  /** Its latest value, or {@link Source#NONE}. */
  long last = Source.NONE;

  /** Where in the {@link History} this field had its latest value the time before. */
  int seenAt = History.NOWHERE;

  /** The slot that was last made for this field. */
  @Nullable Slot newestSlot;

  /** An encoder's, kept here to spare it a look-up for every text. */
  @Nullable Shapes shapes;

  private final long[] recents = new long[RECENTS];
  private int latest;
  private int latestAt;

  /** Whether the latest value is a repeat, which the history's table hears of only at its end. */
  private boolean repeating;

  Field(int id) {
    this.id = id;
    Arrays.fill(recents, Source.NONE);
  }

  /** The value that came {@code age} before the latest, or {@link Source#NONE}. */
  long recent(int age) {
    return recents[(latest - age) & (RECENTS - 1)];
  }

  /** The least age at which it had the value, or -1. */
  int ageOf(long value) {
    for (int age = 0; age < RECENTS; age++) {
      if (recent(age) == value) {
        return age;
      }
    }
    return -1;
  }

  /** Takes in the field's next value, and returns its outcome. */
  int record(long value, History history) {
    long before = last;
    int lastAt = latestAt;
    push(value);
    latestAt = history.add(id, value);
    if (value == before) {
      seenAt = lastAt;
      repeating = true;
      return REPEATED;
    }
    if (repeating) {
      history.index(id, before, lastAt);
      repeating = false;
    }
    seenAt = history.index(id, value, latestAt);
    return seenAt == History.NOWHERE ? NEW : KNOWN;
  }

  private void push(long value) {
    recents[++latest & (RECENTS - 1)] = value;
    last = value;
  }

  void save(Bytes out) {
    vocabulary.save(out);
    for (int age = RECENTS - 1; age >= 0; age--) {
      out.putLong(recent(age));
    }
    out.putVarint(seenAt + 1L);
    out.putVarint(latestAt);
    out.putInt(templateTrail);
    out.putVarint(templates.size());
    templates.forEach(template -> template.save(out));
  }

  void restore(ByteReader in, Model model) {
    vocabulary.restore(in);
    for (int i = 0; i < RECENTS; i++) {
      push(in.getLong());
    }
    seenAt = in.getCount(model.history.size()) - 1;
    latestAt = in.getCount(model.history.size());
    repeating = true;
    templateTrail = in.getInt();
    for (int left = in.getCount(Model.MAX_TEMPLATES); left > 0; left--) {
      model.addTemplate(this, templates.size(), Template.restore(in, model));
    }
  }
}
