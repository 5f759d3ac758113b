package io.walpress.codec.wal.rows;

import io.walpress.codec.Bytes;
import io.walpress.codec.LittleEndian;

/**
 * Turns rows into three streams: the bits of their fields, loose bytes, and <em>events</em>, which
 * are patches and new plans. An event names its row by the distance from the last, so a row that
 * goes to plan pays nothing for the possibility.
 */
public final class RowEncoder extends RowCoder {
  private final BitWriter bits = new BitWriter();
  private final Bytes events = new Bytes();
  private final Bytes loose;
  private final Planning planning = new Planning();
  private int sinceEvent;

  /** Loose bytes are appended to {@code loose}. */
  public RowEncoder(Bytes loose) {
    super(false);
    this.loose = loose;
  }

  @Override
  public void reset() {
    super.reset();
    planning.reset();
  }

  /** Begins a frame. */
  public void open() {
    bits.clear();
    events.clear();
    sinceEvent = 0;
  }

  public Bytes events() {
    return events;
  }

  public void drainBits(Bytes out) {
    bits.drainTo(out);
  }

  @Override
  public void row(Table table, int at, int length) {
    Plan plan = table.plan;
    int head = plan.headOf(length);
    sinceEvent++;
    for (Field field = plan.first; field != null && field.start < head; field = field.next) {
      int offset = field.offset < 0 ? length + field.offset : field.offset;
      field(field, LittleEndian.getLong(data, at + offset));
    }
    if (head < 0) {
      loose(at, length);
    } else {
      patchHead(table, at, head);
      if (head < length) {
        patchFoot(table, at + length, plan.footBytes);
        loose(at + head, length - head - plan.footBytes);
      }
    }
    if (--table.untilSample < 0) {
      planning.samplerOf(table).addRow(state, data, at, length);
      reconsider(table);
    }
    table.lastAt = at;
    table.lastBytes = length;
  }

  @Override
  public long number(Table table, long value) {
    long previous = state[table.headWord];
    sinceEvent++;
    for (Field field = table.plan.first; field != null; field = field.next) {
      field(field, value >>> field.shift);
    }
    if (state[table.headWord] != value) {
      patch(table, table.headWord, value);
    }
    if (--table.untilSample < 0) {
      planning.samplerOf(table).addNumber(state, value, previous);
      reconsider(table);
    }
    return value;
  }

  @Override
  public void loose(int at, int length) {
    loose.put(data, at, length);
  }

  /** Takes the first choice that fits. If none does, takes the very first; a patch will follow. */
  private void field(Field field, long value) {
    long[] choices = field.choices;
    int i = 0;
    do {
      long entry = choices[i];
      long extra = (value - Field.source(entry, state) - choices[i + 1]) & field.valueMask;
      if (extra >>> (Field.totalBits(entry) - Field.codeBits(entry)) == 0) {
        bits.put(Field.code(entry) | extra << Field.codeBits(entry), Field.totalBits(entry));
        field.store(state, value);
        return;
      }
      i += 2;
    } while (i < choices.length);
    bits.put(Field.code(choices[0]), Field.totalBits(choices[0]));
    field.store(state, Field.source(choices[0], state) + choices[1]);
  }

  private void patchHead(Table table, int at, int head) {
    int word = table.headWord;
    for (int left = head; left > 0; left -= Long.BYTES) {
      long wrong = (state[word] ^ LittleEndian.getLong(data, at)) & Words.lowBytes(left);
      if (wrong != 0) {
        patch(table, word, state[word] ^ wrong);
      }
      word++;
      at += Long.BYTES;
    }
  }

  private void patchFoot(Table table, int end, int foot) {
    for (int back = foot; back > 0; back -= Long.BYTES) {
      int word = table.headWord - back / Long.BYTES;
      long value = LittleEndian.getLong(data, end - back);
      if (state[word] != value) {
        patch(table, word, value);
      }
    }
  }

  /** The word's index in the slot, a mask of the bytes of the difference that are not 0, those. */
  private void patch(Table table, int word, long value) {
    long difference = value - state[word];
    state[word] = value;
    beginEvent(word - table.slotWord());
    byte[] out = events.reserve(1 + Long.BYTES);
    int maskAt = events.size();
    int end = maskAt + 1;
    int changed = 0;
    for (int bit = 1; difference != 0; bit <<= 1, difference >>>= Byte.SIZE) {
      if ((byte) difference != 0) {
        changed |= bit;
        out[end++] = (byte) difference;
      }
    }
    out[maskAt] = (byte) changed;
    events.resize(end);
    planning.samplerOf(table).countPatch();
  }

  private void reconsider(Table table) {
    Plan plan = planning.reconsider(table);
    if (plan != table.plan) {
      beginEvent(NEW_PLAN);
      plan.write(bits);
      table.plan = plan;
    }
  }

  private void beginEvent(int first) {
    events.putVarint(sinceEvent);
    events.put(first);
    sinceEvent = 0;
  }

  public long memoryBytes() {
    return tables.memoryBytes()
        + bits.memoryBytes()
        + events.memoryBytes()
        + planning.memoryBytes();
  }
}
