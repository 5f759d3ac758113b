package io.walpress.codec.text;

import io.walpress.codec.Batch;
import io.walpress.codec.ByteReader;
import io.walpress.codec.Bytes;
import io.walpress.codec.Codec;
import io.walpress.codec.Column;
import io.walpress.codec.Encoder;
import org.jspecify.annotations.Nullable;

/** Cuts records into lines and headers. A value comes first, so that its key can copy from it. */
final class TextEncoder implements Encoder {
  /** What goes to the bulk is not cut at every newline, but into pieces of at least this size. */
  private static final int BULK_PIECE_BYTES = 4 << 10;

  /** A shorter line cannot tell text from binary data. */
  private static final int TELLING_BYTES = 48;

  private final Model model = new Model();
  private final Bulk bulk = new Bulk();
  private Governor governor = new Governor();
  private ValueEncoder values = new ValueEncoder(model, bulk.bytes(), governor);

  @Override
  public void reset(Codec.@Nullable StartingState start) {
    bulk.reset();
    governor = new Governor();
    if (start instanceof TextDictionary dictionary) {
      restore(dictionary.state());
      values.speller.index.copy(dictionary.textIndex());
      values.speller.words.index.copy(dictionary.wordIndex());
    } else {
      startOver();
    }
  }

  private void startOver() {
    model.clear();
    values = new ValueEncoder(model, bulk.bytes(), governor);
  }

  @Override
  public void encode(Batch batch, Bytes out) {
    model.odds.coder.startWriting();
    int valueAt = 0;
    int keyAt = 0;
    int headersAt = 0;
    for (int i = 0; i < batch.count(); i++) {
      valueAt = encodeEntry(Model.VALUE, batch.values(), i, valueAt);
      keyAt = encodeEntry(Model.KEY, batch.keys(), i, keyAt);
      headersAt = encodeHeaders(batch.headers(), i, headersAt);
    }
    bulk.write(out);
    model.odds.coder.finishWriting(out);
  }

  /** Codes the entry that begins at {@code from}, and returns where it ends. */
  private int encodeEntry(int root, Column column, int index, int from) {
    if (model.layout.codeNull(root, column.length(index) == Column.NULL)) {
      return from;
    }
    int to = from + column.length(index);
    int at = from;
    do {
      at = encodeLine(root, column.data().array(), at, to);
    } while (at < to);
    return to;
  }

  /** Codes a line and its ending, and returns where the next begins. */
  private int encodeLine(int root, byte[] data, int from, int to) {
    if (model.isFull()) {
      startOver();
    }
    Slot slot = model.slots.get(root);
    int newline = Ascii.indexOf('\n', data, from, to);
    boolean inBulk = (root == Model.VALUE && governor.isResting()) || isBinary(data, from, to);
    if (inBulk) {
      newline = Ascii.indexOf('\n', data, Math.min(to, from + BULK_PIECE_BYTES), to);
    }
    boolean carriageReturn = newline < to && newline > from && data[newline - 1] == '\r';
    int end = carriageReturn ? newline - 1 : newline;
    if (inBulk || end - from > Layout.MAX_LINE_BYTES) {
      values.encodeBulk(slot, data, from, end);
    } else {
      values.encodeLine(slot, data, from, end);
    }
    if (root == Model.VALUE) {
      governor.noteLine(end - from);
    }
    return encodeEnding(slot, carriageReturn, newline, to);
  }

  private int encodeEnding(Slot slot, boolean carriageReturn, int newline, int to) {
    if (newline == to) {
      model.layout.codeEnding(slot, Layout.NO_NEWLINE);
      return to;
    }
    model.layout.codeEnding(slot, newline + 1 == to ? Layout.LAST_NEWLINE : Layout.NEWLINE);
    model.layout.codeCarriageReturn(carriageReturn);
    return newline + 1;
  }

  private static boolean isBinary(byte[] data, int from, int to) {
    return to - from >= TELLING_BYTES
        && !Ascii.areEightPrintable(data, from)
        && Content.isBinary(data, from, to);
  }

  private int encodeHeaders(Column column, int index, int from) {
    byte[] data = column.data().array();
    int to = from + Math.max(0, column.length(index));
    int count = column.length(index) == Column.NULL ? 0 : headerCount(data, from, to);
    model.layout.codeHeaderCount(count);
    if (count == Layout.BULK_HEADERS) {
      values.encodeBulk(model.slots.get(Model.HEADER_NAME), data, from, to);
    } else if (count > 0) {
      ByteReader in = new ByteReader(data, from, to);
      while (in.remaining() > 0) {
        encodeHeader(in);
      }
    }
    return to;
  }

  private static int headerCount(byte[] data, int from, int to) {
    if (from == to || to - from > Layout.MAX_LINE_BYTES) {
      return Layout.BULK_HEADERS;
    }
    int count = 0;
    for (ByteReader in = new ByteReader(data, from, to); in.remaining() > 0; count++) {
      in.take(in.getCount(in.remaining()));
      in.take(Math.max(0, in.getCount(in.remaining()) - 1));
    }
    return Math.min(count, Layout.BULK_HEADERS);
  }

  private void encodeHeader(ByteReader in) {
    if (model.isFull()) {
      startOver();
    }
    int name = in.take(in.getCount(in.remaining()));
    values.encodeLine(model.slots.get(Model.HEADER_NAME), in.array(), name, in.position());
    Slot slot = model.layout.headerSlot();
    int length = in.getCount(in.remaining()) - 1;
    if (!model.layout.codeNull(slot.id, length < 0)) {
      values.encodeLine(slot, in.array(), in.take(length), in.position());
    }
  }

  /** Appends the model, and then what only an encoder needs of it. */
  void save(Bytes out) {
    model.save(out);
    values.save(out);
  }

  /** Reads what {@link #save} wrote, except that the texts are in no index. */
  Model restore(ByteReader in) {
    model.restore(in);
    values = new ValueEncoder(model, bulk.bytes(), governor);
    values.restore(in);
    return model;
  }

  @Override
  public long memoryBytes() {
    return model.memoryBytes() + values.memoryBytes() + bulk.memoryBytes();
  }

  @Override
  public void close() {
    bulk.close();
  }
}
