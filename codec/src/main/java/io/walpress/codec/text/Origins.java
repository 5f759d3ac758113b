package io.walpress.codec.text;

import io.walpress.codec.ByteReader;
import io.walpress.codec.Bytes;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Which shape spelled each stored text, from which an encoder learns whose texts to store. */
final class Origins {
  private @Nullable Shape[] byText = new Shape[0];

  void add(int id, Shape shape) {
    if (id >= byText.length) {
      byText = Arrays.copyOf(byText, id + id / 2 + 16);
    }
    byText[id] = shape;
    shape.stores++;
  }

  private @Nullable Shape of(int id) {
    return id < byText.length ? byText[id] : null;
  }

  /** A template with few slots can spell a text for less than it costs to say which it is. */
  boolean isCheaperToRespell(int id, Field field, int cost) {
    Shape origin = of(id);
    return origin != null && origin.field == field && origin.cost <= cost + Cost.BIT;
  }

  void noteRepeat(int id) {
    Shape origin = of(id);
    if (origin != null && origin.cost > Shape.CHEAP) {
      origin.repeats++;
    }
  }

  void save(Bytes out, Model model) {
    for (int id = 0; id < model.texts.count(); id++) {
      Shape origin = of(id);
      out.putVarint(origin == null ? 0 : origin.field.id + 1L);
      if (origin != null) {
        out.putVarint(origin.index);
      }
    }
  }

  void restore(ByteReader in, Model model) {
    byText = new Shape[model.texts.count()];
    for (int id = 0; id < byText.length; id++) {
      int field = in.getCount(model.fieldCount()) - 1;
      if (field >= 0) {
        byText[id] = Shapes.of(model.field(field)).get(in.getCount(Model.MAX_TEMPLATES));
      }
    }
  }

  long memoryBytes() {
    return (long) Integer.BYTES * byText.length;
  }
}
