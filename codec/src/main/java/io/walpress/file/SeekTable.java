package io.walpress.file;

import io.walpress.codec.ByteReader;
import io.walpress.codec.Bytes;
import io.walpress.codec.DamagedException;
import io.walpress.codec.LittleEndian;
import java.util.zip.CRC32C;

/**
 * Where some of a file's spans begin. It follows from the frames, so a reader of the whole file
 * builds it again and compares. For one thread at a time.
 *
 * <pre>
 * each entry: varint original bytes, varint stored bytes, both since the entry before
 * int32       the size of the entries
 * int32       CRC-32C of all the above
 * </pre>
 *
 * The last entry stands for the end: the original's size, and the zero byte after the last frame.
 */
final class SeekTable {
  static final int FOOTER_BYTES = 2 * Integer.BYTES;

  /** Enough for 3 TiB in the shortest spans, and for 30 TiB in spans of 4 MiB. */
  static final int MAX_ENTRY_BYTES = 64 << 20;

  /**
   * A span is listed only this far after the last entry. Readers find the others by their headers.
   */
  private static final int STEP_BYTES = 256 << 10;

  /** Where a span begins in the original, and where its first frame's length stands in the file. */
  record Entry(long offset, long position) {
    static final Entry FIRST = new Entry(0, FileFormat.START_BYTES);
  }

  private final Bytes entries = new Bytes();
  private Entry last = Entry.FIRST;

  void addSpan(long offset, long position) {
    // A full table takes no more spans, which makes seeks beyond it slow but not wrong.
    if (offset - last.offset() >= STEP_BYTES && entries.size() < MAX_ENTRY_BYTES - 64) {
      add(new Entry(offset, position));
    }
  }

  /** Adds the last entry, and returns the stored form. */
  byte[] finish(long originalBytes, long position) {
    add(new Entry(originalBytes, position));
    entries.putInt(entries.size());
    entries.putInt(checksum(entries.array(), entries.size()));
    return entries.toArray();
  }

  /**
   * The last entry at or before an offset of the original.
   *
   * @param position where the table begins in the file
   */
  static Entry find(byte[] table, long position, long offset) {
    int checked = table.length - Integer.BYTES;
    if (checksum(table, checked) != LittleEndian.getInt(table, checked)) {
      throw damaged(position);
    }
    ByteReader in = new ByteReader(table, 0, table.length - FOOTER_BYTES);
    Entry found = Entry.FIRST;
    Entry entry = Entry.FIRST;
    while (in.remaining() > 0) {
      Entry next = new Entry(entry.offset() + in.getVarint(), entry.position() + in.getVarint());
      if (next.offset() < entry.offset() || next.position() < entry.position()) {
        throw damaged(position);
      }
      entry = next;
      if (entry.offset() <= offset) {
        found = entry;
      }
    }
    if (entry.position() + 1 != position) {
      throw damaged(position);
    }
    return found;
  }

  static DamagedException damaged(long position) {
    return new DamagedException("the seek table at position " + position + " is damaged");
  }

  private void add(Entry entry) {
    entries.putVarint(entry.offset() - last.offset());
    entries.putVarint(entry.position() - last.position());
    last = entry;
  }

  private static int checksum(byte[] bytes, int length) {
    CRC32C crc = new CRC32C();
    crc.update(bytes, 0, length);
    return (int) crc.getValue();
  }
}
