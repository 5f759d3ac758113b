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
  private final long[] single = new long[1];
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

  /** After a {@link #reset}, keeps new tables from taking over the plans of their namesakes. */
  public void forgetPlans() {
    planning.forget();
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
    Stride.applyAll(plan.strides, state);
    for (Field field = plan.first; field != null && field.start < head; field = field.next) {
      field(field, LittleEndian.getLong(data, at + (length & field.start >> 31) + field.offset));
    }
    bits.flush();
    if (head < 0) {
      loose(at, length);
    } else {
      if (headDiffers(table.headWord, at, head)) {
        patchHead(table, at, head);
      }
      if (head < length) {
        patchFoot(table, at + length, plan.footBytes);
        loose(at + head, length - head - plan.footBytes);
      }
    }
    if (--table.untilSample < 0) {
      Sampler sampler = planning.samplerOf(table);
      sampler.addRow(state, data, at, length);
      reconsider(sampler);
    }
    table.lastAt = at;
    table.lastBytes = length;
  }

  @Override
  public long number(Table table, long value) {
    if (table.untilSample > 0) {
      // The usual case, without the arrays.
      table.untilSample--;
      sinceEvent++;
      Stride.applyAll(table.plan.strides, state);
      for (Field field = table.plan.first; field != null; field = field.next) {
        field(field, value >>> field.shift);
        bits.flush();
      }
      if (state[table.headWord] != value) {
        patch(table, table.headWord, value);
      }
    } else {
      single[0] = value;
      words(table, single);
    }
    return value;
  }

  @Override
  public void words(Table table, long[] row) {
    boolean sampled = --table.untilSample < 0;
    if (sampled) {
      planning.samplerOf(table).addWords(state, row);
    }
    sinceEvent++;
    Stride.applyAll(table.plan.strides, state);
    for (Field field = table.plan.first; field != null; field = field.next) {
      field(field, row[field.offset >> 3] >>> field.shift);
    }
    bits.flush();
    for (int i = 0; i * Long.BYTES < table.maxHeadBytes; i++) {
      if (state[table.headWord + i] != row[i]) {
        patch(table, table.headWord + i, row[i]);
      }
    }
    if (sampled) {
      reconsider(planning.samplerOf(table));
    }
  }

  @Override
  public void loose(int at, int length) {
    loose.put(data, at, length);
  }

  @Override
  int uneventfulRows(Table table) {
    return table.untilSample;
  }

  @Override
  void countRows(Table table, int rows) {
    sinceEvent += rows;
    table.untilSample -= rows;
  }

  @Override
  int column(int at, int step, int rows, long value, Stride stride, long mask) {
    byte[] data = this.data;
    for (int i = 0; i < rows; i++, at -= step) {
      value = stride.apply(value);
      if (((LittleEndian.getLong(data, at) ^ value) & mask) != 0) {
        return i;
      }
    }
    return rows;
  }

  /** Takes the first choice that fits. If none does, takes the very first; a patch will follow. */
  private void field(Field field, long value) {
    Option option = field.options;
    long extra;
    while (((extra = option.extraFor(value, state)) & ~option.extraMask) != 0) {
      if (option.next == null) {
        option = field.options;
        value = option.start(state);
      } else {
        option = option.next;
      }
    }
    bits.hold(option.code | extra, option.bits);
    field.store(state, value);
    if (option.isLoose()) {
      loose.putLong(value);
    }
  }

  private boolean headDiffers(int word, int at, int head) {
    int whole = head >> 3;
    long wrong =
        (state[word + whole] ^ LittleEndian.getLong(data, at + whole * Long.BYTES))
            & Words.lowBits((head & 7) * Byte.SIZE);
    for (int i = 0; i < whole; i++) {
      wrong |= state[word + i] ^ LittleEndian.getLong(data, at + i * Long.BYTES);
    }
    return wrong != 0;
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
    if (table.sampler != null) {
      table.sampler.countPatch();
    }
  }

  private void reconsider(Sampler sampler) {
    Table table = sampler.table;
    Plan plan = planning.reconsider(sampler);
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
