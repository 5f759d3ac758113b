package io.walpress.codec.wal.rows;

import io.walpress.codec.ByteReader;
import io.walpress.codec.LittleEndian;

/** Undoes {@link RowEncoder}. */
public final class RowDecoder extends RowCoder {
  private final BitReader bits = new BitReader();
  private ByteReader events = new ByteReader(data);
  private ByteReader loose = events;
  private long untilEvent;

  public RowDecoder() {
    super(true);
  }

  /** Begins a frame with the three streams that the encoder made of it. */
  public void open(ByteReader fieldBits, ByteReader eventBytes, ByteReader looseBytes) {
    bits.open(fieldBits);
    events = eventBytes;
    loose = looseBytes;
    readGap();
  }

  @Override
  public void row(Table table, int at, int length) {
    Plan plan = table.plan;
    int head = plan.headOf(length);
    update(table, head);
    if (head == length) {
      copyHead(table.headWord, at, head);
    } else if (head < 0) {
      loose(at, length);
    } else {
      copyParts(table.headWord, at, length, head, plan.footBytes);
    }
  }

  @Override
  public void words(Table table, long[] ignored) {
    update(table, Integer.MAX_VALUE);
  }

  @Override
  public long number(Table table, long ignored) {
    update(table, Integer.MAX_VALUE);
    return state[table.headWord];
  }

  @Override
  public void loose(int at, int length) {
    System.arraycopy(loose.array(), loose.take(length), data, at, length);
  }

  @Override
  int uneventfulRows(Table table) {
    return (int) Math.min(untilEvent, Integer.MAX_VALUE);
  }

  @Override
  void countRows(Table table, int rows) {
    untilEvent -= rows;
  }

  @Override
  int column(int at, int step, int rows, long value, Stride stride, long mask) {
    byte[] data = this.data;
    for (int i = 0; i < rows; i++, at -= step) {
      value = stride.apply(value);
      LittleEndian.putLong(data, at, value & mask);
    }
    return rows;
  }

  /** Turns the last row in the slot into the next. */
  private void update(Table table, int head) {
    Plan plan = table.plan;
    Stride.applyAll(plan.strides, state);
    for (Field field = plan.first; field != null && field.start < head; field = field.next) {
      field(field);
    }
    if (--untilEvent < 0) {
      events(table);
    }
  }

  private void field(Field field) {
    long peeked = bits.peek();
    Option option = field.optionFor(peeked);
    bits.skip(option.bits);
    long extra = Long.rotateLeft(peeked, option.bits) & option.extraMask;
    field.store(
        state, option.isLoose() ? loose.getLong() : option.start(state) + extra * option.scale);
  }

  private void copyHead(int word, int at, int head) {
    byte[] data = this.data;
    for (; head > Long.BYTES; head -= Long.BYTES, at += Long.BYTES) {
      LittleEndian.putLong(data, at, state[word++]);
    }
    LittleEndian.putLong(data, at, state[word] & (-1L >>> (-head * Byte.SIZE)));
  }

  private void copyParts(int headWord, int at, int length, int head, int foot) {
    if (head > 0) {
      copyHead(headWord, at, head);
    }
    loose(at + head, length - head - foot);
    for (int back = foot; back > 0; back -= Long.BYTES) {
      LittleEndian.putLong(data, at + length - back, state[headWord - back / Long.BYTES]);
    }
  }

  private void events(Table table) {
    do {
      int first = events.get();
      if (first == NEW_PLAN) {
        table.plan = Plan.read(bits, table);
      } else {
        patch(table, first);
      }
      readGap();
    } while (untilEvent < 0);
  }

  private void patch(Table table, int slotIndex) {
    long difference = 0;
    for (int changed = events.get(); changed != 0; changed &= changed - 1) {
      difference |= (long) events.get() << (Integer.numberOfTrailingZeros(changed) * Byte.SIZE);
    }
    state[table.slotWord() + slotIndex] += difference;
  }

  private void readGap() {
    untilEvent = events.remaining() == 0 ? Long.MAX_VALUE : events.getVarint() - 1;
  }

  public long memoryBytes() {
    return tables.memoryBytes() + bits.memoryBytes();
  }
}
