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
  final List<FieldSpec> specs;

  /** The fields as chains, which unlike counted loops have no set-up cost for the usual few. */
  final @Nullable Field first;

  final @Nullable Stride strides;

  Plan(Table table, int headBytes, int footWords, List<FieldSpec> specs) {
    this.headBytes = headBytes;
    this.footBytes = footWords * Long.BYTES;
    this.specs = specs;
    Stride chain = null;
    Field fields = null;
    for (int i = specs.size() - 1; i >= 0; i--) {
      if (Stride.suits(specs.get(i))) {
        chain = Stride.prepend(specs.get(i), table, chain);
      } else {
        fields = new Field(specs.get(i), table, fields);
      }
    }
    first = fields;
    strides = chain;
  }

  /** The same plan for a table that {@link Table#isLike} this one's. */
  Plan forTable(Table table) {
    return new Plan(table, headBytes, footBytes / Long.BYTES, specs);
  }

  boolean isSameAs(Plan other) {
    return headBytes == other.headBytes
        && footBytes == other.footBytes
        && specs.equals(other.specs);
  }

  /** The length of a row's head. It is negative for a row too short for the foot: all is loose. */
  int headOf(int rowBytes) {
    return Math.min(headBytes, rowBytes - footBytes);
  }

  /** Whether strides alone, and all of them, make a row of that length from the one before. */
  boolean isOnlyStrides(int rowBytes) {
    return first == null && footBytes == 0 && rowBytes == headBytes;
  }

  void write(BitWriter out) {
    out.putSmall(headBytes);
    out.putSmall(footBytes / Long.BYTES);
    out.putSmall(specs.size());
    int end = Table.SLOT_PLACE;
    for (FieldSpec spec : specs) {
      spec.write(out, end);
      end = spec.place() + spec.bytes();
    }
  }

  static Plan read(BitReader in, Table table) {
    int headBytes = in.getSmall(table.maxHeadBytes);
    int footWords = in.getSmall(table.footWords);
    int slotBytes = table.words() * Long.BYTES;
    List<FieldSpec> specs = new ArrayList<>();
    int end = Table.SLOT_PLACE;
    for (int count = in.getSmall(slotBytes); count > 0; count--) {
      FieldSpec spec = FieldSpec.read(in, end, Table.SLOT_PLACE + slotBytes);
      specs.add(spec);
      end = spec.place() + spec.bytes();
    }
    return new Plan(table, headBytes, footWords, specs);
  }
}
