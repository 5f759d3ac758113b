package io.walpress.codec;

/**
 * A batch as plain bytes, for codecs that know no format: its lengths, then its keys, headers and
 * values. Only the size of the lengths goes outside those bytes, as a varint; 0 stands for a lone
 * value, which needs none. For one thread at a time.
 */
public final class PlainForm {
  /** Each length takes five bytes at most, in each of three columns. */
  private static final int MAX_LENGTH_BYTES_PER_RECORD = 15;

  /** Takes the plain bytes part by part. No part is empty. */
  public interface Sink {
    void write(Bytes part);
  }

  /** Gives the plain bytes back, in the parts that the sink took. */
  public interface Source {
    /** Fills the start of {@code into} with the next {@code length} bytes. */
    void read(byte[] into, int length);
  }

  private final Bytes lengths = new Bytes();

  public void write(Batch batch, Bytes out, Sink sink) {
    lengths.clear();
    if (!isLoneValue(batch)) {
      batch.writeLengths(lengths);
    }
    out.putVarint(lengths.size());
    writePart(lengths, sink);
    for (Column column : batch.columns()) {
      writePart(column.data(), sink);
    }
  }

  public void read(ByteReader in, int records, int bytes, Batch out, Source source) {
    readPart(in.getCount(records * MAX_LENGTH_BYTES_PER_RECORD), lengths, source);
    if (lengths.size() == 0) {
      out.keys().addLength(Column.NULL);
      out.headers().addLength(Column.NULL);
      out.values().addLength(bytes);
      readPart(bytes, out.values().data(), source);
      return;
    }
    ByteReader lengthsIn = new ByteReader(lengths.array(), 0, lengths.size());
    for (Column column : out.columns()) {
      int total = column.readLengths(lengthsIn, records, bytes - out.bytes());
      readPart(total, column.data(), source);
    }
  }

  public long memoryBytes() {
    return lengths.memoryBytes();
  }

  private static boolean isLoneValue(Batch batch) {
    return batch.count() == 1
        && batch.keys().length(0) == Column.NULL
        && batch.headers().length(0) == Column.NULL
        && batch.values().length(0) != Column.NULL;
  }

  private static void writePart(Bytes part, Sink sink) {
    if (part.size() > 0) {
      sink.write(part);
    }
  }

  private static void readPart(int length, Bytes into, Source source) {
    into.clear();
    if (length > 0) {
      source.read(into.reserve(length), length);
      into.resize(length);
    }
  }
}
