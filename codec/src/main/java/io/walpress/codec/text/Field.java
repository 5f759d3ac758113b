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

  final int id;
  final Vocabulary vocabulary = new Vocabulary();

  /** The templates that spell this field's texts. */
  final List<Template> templates = new ArrayList<>();

  /** The last two choices among {@link #templates}, the later in the low half. */
  int templateTrail;

  /** Where in the {@link History} this field had its latest value the time before. */
  int seenAt = History.NOWHERE;

  /** The slot that was last made for this field. */
  @Nullable Slot newestSlot;

  private final long[] recents = new long[RECENTS];
  private int latest;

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

  void push(long value) {
    recents[++latest & (RECENTS - 1)] = value;
  }

  void save(Bytes out) {
    vocabulary.save(out);
    for (int age = RECENTS - 1; age >= 0; age--) {
      out.putLong(recent(age));
    }
    out.putInt(seenAt);
    out.putInt(templateTrail);
    out.putVarint(templates.size());
    templates.forEach(template -> template.save(out));
  }

  void restore(ByteReader in, Model model) {
    vocabulary.restore(in);
    for (int i = 0; i < RECENTS; i++) {
      push(in.getLong());
    }
    seenAt = in.getInt();
    templateTrail = in.getInt();
    for (int left = in.getCount(Model.MAX_TEMPLATES); left > 0; left--) {
      model.addTemplate(this, templates.size(), Template.restore(in, model));
    }
  }
}
