package io.walpress.codec.text;

import io.walpress.codec.Batch;
import io.walpress.codec.ByteReader;
import io.walpress.codec.Bytes;
import io.walpress.codec.Codec;
import io.walpress.codec.Column;
import io.walpress.codec.DamagedException;
import io.walpress.codec.Decoder;
import org.jspecify.annotations.Nullable;

/** Undoes {@link TextEncoder}. */
final class TextDecoder implements Decoder {
  private static final byte[] LF = {'\n'};
  private static final byte[] CRLF = {'\r', '\n'};

  private final Model model = new Model();
  private final Bulk bulk = new Bulk();
  private final ValueDecoder values = new ValueDecoder(model);
  private final Bytes headerPart = new Bytes();

  /** How many more bytes the batch may hold. */
  private int room;

  @Override
  public void reset(Codec.@Nullable StartingState start) {
    bulk.reset();
    if (start instanceof TextDictionary dictionary) {
      model.restore(dictionary.state());
    } else {
      model.clear();
    }
  }

  @Override
  public void decode(ByteReader in, int records, int bytes, Batch out) {
    values.readBulkFrom(bulk.read(in, bytes));
    model.odds.coder.startReading(in);
    room = bytes;
    for (int i = 0; i < records; i++) {
      decodeEntry(Model.VALUE, out.values());
      decodeEntry(Model.KEY, out.keys());
      decodeHeaders(out.headers());
    }
    in.take(in.remaining());
  }

  private void decodeEntry(int root, Column column) {
    if (model.layout.codeNull(root, false)) {
      column.addLength(Column.NULL);
      return;
    }
    Bytes out = column.data();
    int start = out.size();
    int ending;
    do {
      startOverIfFull();
      Slot slot = model.slots.get(root);
      values.decodeLine(slot, out, start + room);
      ending = model.layout.codeEnding(slot, 0);
      if (ending != Layout.NO_NEWLINE) {
        out.put(model.layout.codeCarriageReturn(false) ? CRLF : LF);
      }
    } while (ending == Layout.NEWLINE);
    endEntry(column, start);
  }

  private void endEntry(Column column, int start) {
    int length = column.data().size() - start;
    column.addLength(length);
    room -= length;
    if (room < 0) {
      throw new DamagedException("its records are longer than its header says");
    }
  }

  private void startOverIfFull() {
    if (model.isFull()) {
      model.clear();
    }
  }

  private void decodeHeaders(Column column) {
    int count = model.layout.codeHeaderCount(0);
    if (count == 0) {
      column.addLength(Column.NULL);
      return;
    }
    Bytes out = column.data();
    int start = out.size();
    if (count == Layout.BULK_HEADERS) {
      values.decodeLine(model.slots.get(Model.HEADER_NAME), out, start + room);
    } else {
      for (int i = 0; i < count; i++) {
        decodeHeader(out, start + room);
      }
    }
    endEntry(column, start);
  }

  private void decodeHeader(Bytes out, int maxSize) {
    startOverIfFull();
    decodeHeaderPart(model.slots.get(Model.HEADER_NAME), 0, out, maxSize);
    Slot slot = model.layout.headerSlot();
    if (model.layout.codeNull(slot.id, false)) {
      out.putVarint(0);
    } else {
      decodeHeaderPart(slot, 1, out, maxSize);
    }
  }

  /** Appends a name or a value after its length, as {@link io.walpress.codec.Header} does. */
  private void decodeHeaderPart(Slot slot, long lengthBias, Bytes out, int maxSize) {
    headerPart.clear();
    values.decodeLine(slot, headerPart, maxSize - out.size());
    out.putVarint(headerPart.size() + lengthBias);
    out.put(headerPart);
  }

  @Override
  public long memoryBytes() {
    return model.memoryBytes() + bulk.memoryBytes() + headerPart.memoryBytes();
  }

  @Override
  public void close() {
    bulk.close();
  }
}
