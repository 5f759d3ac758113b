package io.walpress.codec.wal.rows;

import io.walpress.codec.ByteReader;
import io.walpress.codec.LittleEndian;
import org.jspecify.annotations.Nullable;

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
    fields(plan.first, head);
    if (--untilEvent < 0) {
      events(table);
    }
    if (head == length) {
      copyHead(table.headWord, at, head);
    } else if (head < 0) {
      loose(at, length);
    } else {
      copyParts(table.headWord, at, length, head, plan.footBytes);
    }
  }

  @Override
  public long number(Table table, long ignored) {
    fields(table.plan.first, Long.BYTES);
    if (--untilEvent < 0) {
      events(table);
    }
    return state[table.headWord];
  }

  @Override
  public void loose(int at, int length) {
    System.arraycopy(loose.array(), loose.take(length), data, at, length);
  }

  private void fields(@Nullable Field first, int head) {
    long[] state = this.state;
    byte[] stream = bits.array;
    int position = bits.position;
    for (Field field = first; field != null && field.start < head; field = field.next) {
      long peeked = BitReader.peek(stream, position);
      int index = ((int) peeked & field.lookupMask) * 2;
      long entry = field.lookup[index];
      long extra = (peeked & Words.lowBits(Field.totalBits(entry))) >>> Field.codeBits(entry);
      field.store(state, Field.source(entry, state) + field.lookup[index + 1] + extra);
      position += Field.totalBits(entry);
    }
    bits.position = position;
  }

  /** Writes whole words, and then puts back what the last one overran. */
  private void copyHead(int word, int at, int head) {
    byte[] data = this.data;
    int end = at + head;
    long after = LittleEndian.getLong(data, end);
    do {
      LittleEndian.putLong(data, at, state[word++]);
      at += Long.BYTES;
    } while (at < end);
    LittleEndian.putLong(data, end, after);
  }

  private void copyParts(int headWord, int at, int length, int head, int foot) {
    copyHead(headWord, at, head);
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
