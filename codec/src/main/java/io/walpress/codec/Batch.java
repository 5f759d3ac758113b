package io.walpress.codec;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The part of a frame's records that a codec codes: keys, headers and values. Offsets and times are
 * the frame's business. For one thread at a time.
 *
 * <p>A record's headers are one entry, null if it has none, and otherwise laid out as {@link
 * Header#write} says. A piece of a file or of a large record is a value with no key.
 */
public final class Batch {
  /** No batch has more {@link #bytes}. */
  public static final int MAX_BYTES = 16 << 20;

  /** No batch has more records. */
  public static final int MAX_RECORDS = 1 << 16;

  private final Column keys = new Column();
  private final Column headers = new Column();
  private final Column values = new Column();
  private final List<Column> columns = List.of(keys, headers, values);

  public Column keys() {
    return keys;
  }

  public Column headers() {
    return headers;
  }

  public Column values() {
    return values;
  }

  /** Keys, headers and values, in that order. */
  public List<Column> columns() {
    return columns;
  }

  public void add(byte @Nullable [] key, List<Header> recordHeaders, byte @Nullable [] value) {
    keys.add(key);
    int before = headers.data().size();
    for (Header header : recordHeaders) {
      header.write(headers.data());
    }
    headers.addLength(recordHeaders.isEmpty() ? Column.NULL : headers.data().size() - before);
    values.add(value);
  }

  /** Adds a record that is a value and nothing else. */
  public void addValue(byte[] source, int from, int length) {
    keys.addLength(Column.NULL);
    headers.addLength(Column.NULL);
    values.add(source, from, length);
  }

  public int count() {
    return values.count();
  }

  /** The size of all keys, headers and values. */
  public int bytes() {
    return keys.data().size() + headers.data().size() + values.data().size();
  }

  /** Appends each column's lengths in their plain form. */
  public void writeLengths(Bytes out) {
    columns.forEach(column -> column.writeLengths(out));
  }

  /** The same records in a new batch that has no room to spare. */
  public Batch copy() {
    Batch copy = new Batch();
    for (int i = 0; i < columns.size(); i++) {
      Column from = columns.get(i);
      Column to = copy.columns.get(i);
      to.data().put(from.data());
      for (int record = 0; record < from.count(); record++) {
        to.addLength(from.length(record));
      }
    }
    return copy;
  }

  public void clear() {
    columns.forEach(Column::clear);
  }

  public long memoryBytes() {
    return keys.memoryBytes() + headers.memoryBytes() + values.memoryBytes();
  }
}
