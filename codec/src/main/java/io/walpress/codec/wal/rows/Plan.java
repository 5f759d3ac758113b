package io.walpress.codec.wal.rows;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a table's rows are coded. Immutable.
 *
 * <p>A row's <em>head</em> and <em>foot</em> repeat those of the row before, except in the fields.
 * What lies between them is loose. The foot lines up what follows a part of varying length.
 */
final class Plan {
  final int headBytes;
  final int footBytes;
  final List<Field.Spec> specs;

  /** The fields as a chain, which unlike a counted loop has no set-up cost for the usual few. */
  final @Nullable Field first;

  Plan(Table table, int headBytes, int footWords, List<Field.Spec> specs) {
    this.headBytes = headBytes;
    this.footBytes = footWords * Long.BYTES;
    this.specs = specs;
    Field chain = null;
    for (int i = specs.size() - 1; i >= 0; i--) {
      chain = new Field(specs.get(i), table, chain);
    }
    first = chain;
  }

  /** The length of a row's head. It is negative for a row too short for the foot: all is loose. */
  int headOf(int rowBytes) {
    return Math.min(headBytes, rowBytes - footBytes);
  }

  void write(BitWriter out) {
    out.putSmall(headBytes);
    out.putSmall(footBytes / Long.BYTES);
    out.putSmall(specs.size());
    int end = Table.SLOT_PLACE;
    for (Field.Spec spec : specs) {
      spec.write(out, end);
      end = spec.place() + spec.bytes();
    }
  }

  static Plan read(BitReader in, Table table) {
    int headBytes = in.getSmall(table.maxHeadBytes);
    int footWords = in.getSmall(table.footWords);
    int slotBytes = table.words() * Long.BYTES;
    List<Field.Spec> specs = new ArrayList<>();
    int end = Table.SLOT_PLACE;
    for (int count = in.getSmall(slotBytes); count > 0; count--) {
      Field.Spec spec = Field.Spec.read(in, end, Table.SLOT_PLACE + slotBytes);
      specs.add(spec);
      end = spec.place() + spec.bytes();
    }
    return new Plan(table, headBytes, footWords, specs);
  }
}
