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
  int strideDownwards(Table table, int at, int length, int count) {
    int rows = (int) Math.min(count, untilEvent);
    int words = Words.covering(length);
    Stride stride = table.plan.strides;
    for (int i = 0; i < words; i++) {
      int word = table.headWord + i;
      long keep = -1;
      long add = 0;
      if (stride != null && stride.word == word) {
        keep = stride.keep;
        add = stride.add;
        stride = stride.next;
      }
      long mask = Words.lowBytes(length - i * Long.BYTES);
      state[word] =
          fillColumn(
              data, at + i * Long.BYTES, words * Long.BYTES, rows, state[word], keep, add, mask);
    }
    untilEvent -= rows;
    return rows;
  }

  private static long fillColumn(
      byte[] data, int at, int step, int rows, long value, long keep, long add, long mask) {
    for (int end = at - rows * step; at > end; at -= step) {
      value = (value & keep) + add;
      LittleEndian.putLong(data, at, value & mask);
    }
    return value;
  }

  /** Turns the last row in the slot into the next. */
  private void update(Table table, int head) {
    Plan plan = table.plan;
    Stride.applyAll(plan.strides, state);
    for (Field group = plan.first; group != null && group.start < head; group = group.nextGroup) {
      bits.position += decodeGroup(group, head, BitReader.peek(bits.array, bits.position), state);
    }
    if (--untilEvent < 0) {
      events(table);
    }
  }

  /** Returns the number of bits that it took. */
  private int decodeGroup(Field field, int head, long peeked, long[] state) {
    int taken = 0;
    while (true) {
      Option option = field.optionFor(peeked);
      taken += option.bits;
      peeked = Long.rotateLeft(peeked, option.bits);
      field.store(
          state,
          option.isLoose()
              ? loose.getLong()
              : option.start(state) + (peeked & option.extraMask) * option.scale);
      Field next = field.next;
      if (next == null || next.start >= head) {
        return taken;
      }
      field = next;
    }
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
