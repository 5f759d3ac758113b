package io.walpress.codec.wal.rows;

import static java.util.Objects.requireNonNull;

import io.walpress.codec.ByteReader;
import io.walpress.codec.Bytes;
import io.walpress.codec.wal.rows.Table.Kind;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The tables of a span, and the state that holds their slots. For one thread at a time.
 *
 * <p>Owners reserve table numbers, and a table comes into being when its number is first used.
 */
public final class Tables {
  /** Rows up to this length get a table for each length from {@link #byLength}. */
  private static final int MAX_FIXED_BYTES = 32;

  /** How many numbers {@link #byLength} needs. */
  public static final int BY_LENGTH = MAX_FIXED_BYTES + 1;

  private static final int LIMIT = 1 << 17;

  /** More than one WAL record can use of either numbers or words. */
  private static final int MARGIN = 1 << 14;

  final long[] state = new long[LIMIT];
  private final @Nullable Table[] tables = new Table[LIMIT];

  /** By the first number that each reserved, the owners' names. */
  private final NavigableMap<Integer, Integer> owners = new TreeMap<>();

  /** By number, a dictionary's tables until their first use, which shows what shape they need. */
  private final Map<Integer, Table> restored = new HashMap<>();

  private int numbers;
  private int words;

  public void reset() {
    Arrays.fill(state, 0, RowCoder.CONTEXT_WORDS, 0);
    Arrays.fill(tables, 0, numbers, null);
    numbers = 0;
    owners.clear();
    restored.clear();
    nameOwner(0);
    words = RowCoder.CONTEXT_WORDS;
  }

  /** Whether it is time for a {@link #reset}. */
  public boolean isFull() {
    return Math.max(numbers, words) > LIMIT - MARGIN;
  }

  /** Says whose the next numbers are, by a hash that is the same in each span. */
  public void nameOwner(int hash) {
    owners.put(numbers, hash);
  }

  /** Sets {@code count} numbers aside, and returns the first. */
  public int reserve(int count) {
    numbers += count;
    return numbers - count;
  }

  public Table symbols(int number) {
    return get(number, Kind.SYMBOL, Long.BYTES);
  }

  public Table numbers(int number) {
    return get(number, Kind.NUMBER, Long.BYTES);
  }

  public Table closed(int number, int rowBytes) {
    return get(number, Kind.CLOSED, rowBytes);
  }

  public Table varying(int number) {
    return get(number, Kind.VARYING, Table.MAX_HEAD_BYTES);
  }

  /** One of {@link #BY_LENGTH} tables: short rows of different lengths seldom line up. */
  public Table byLength(int first, int rowBytes) {
    return rowBytes <= MAX_FIXED_BYTES
        ? get(first + rowBytes, Kind.FIXED, rowBytes)
        : varying(first);
  }

  private Table get(int number, Kind kind, int maxHeadBytes) {
    Table table = tables[number];
    return table != null ? table : firstUse(number, kind, maxHeadBytes);
  }

  private Table firstUse(int number, Kind kind, int maxHeadBytes) {
    Table table = restored.remove(number);
    if (table == null || table.kind != kind || table.maxHeadBytes != maxHeadBytes) {
      table = create(number, kind, maxHeadBytes);
    }
    tables[number] = table;
    return table;
  }

  private Table create(int number, Kind kind, int maxHeadBytes) {
    Map.Entry<Integer, Integer> owner = requireNonNull(owners.floorEntry(number));
    long name = ((long) owner.getValue() << Integer.SIZE) + number - owner.getKey();
    Table table = new Table(name, kind, maxHeadBytes, words);
    Arrays.fill(state, words, words + table.words(), 0);
    words += table.words();
    return table;
  }

  /** Appends each table's plan and last row. */
  public void save(Bytes out) {
    BitWriter bits = new BitWriter();
    int last = -1;
    for (int number = 0; number < numbers; number++) {
      Table table = tables[number];
      if (table != null) {
        bits.putSmall(number - last);
        bits.putSmall(table.kind.ordinal());
        bits.putSmall(table.maxHeadBytes);
        table.plan.write(bits);
        for (int word = firstUsedWord(table); word < endOfUsedWords(table); word++) {
          bits.putSigned(state[word]);
        }
        last = number;
      }
    }
    bits.putSmall(0);
    bits.drainTo(out);
  }

  /** Undoes {@link #save} from all that is left of {@code in}, with the same numbers reserved. */
  public void restore(ByteReader in) {
    BitReader bits = new BitReader();
    bits.open(in);
    Kind[] kinds = Kind.values();
    for (int number = -1, step; (step = bits.getSmall(numbers - 1 - number)) > 0; ) {
      number += step;
      Kind kind = kinds[bits.getSmall(kinds.length - 1)];
      int maxHeadBytes = bits.getSmall(MARGIN);
      Table table = tables[number];
      if (table == null) {
        table = create(number, kind, maxHeadBytes);
        restored.put(number, table);
      }
      table.plan = Plan.read(bits, table);
      for (int word = firstUsedWord(table); word < endOfUsedWords(table); word++) {
        state[word] = bits.getSigned();
      }
    }
  }

  private static int firstUsedWord(Table table) {
    return table.headWord - table.plan.footBytes / Long.BYTES;
  }

  private static int endOfUsedWords(Table table) {
    return table.headWord + Words.covering(table.plan.headBytes);
  }

  /** The arrays, and a generous guess at the tables and plans behind each word in use. */
  public long memoryBytes() {
    return (long) LIMIT * (Long.BYTES + Integer.BYTES) + words * 128L;
  }
}
