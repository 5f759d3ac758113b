package io.walpress.codec.wal;

import io.walpress.codec.LittleEndian;

/**
 * The header of a WAL page, as a 64-bit little-endian server writes it.
 *
 * <pre>
 *  0  magic      2  changes with each major version
 *  2  flags      2
 *  4  timeline   4
 *  8  address    8  the LSN of the page's first byte
 * 16  remaining  4  what is still to come of a WAL record that began on an earlier page
 * 20  zero       4
 * 24  only on a segment's first page: the rest of the {@link SegmentHeader}
 * </pre>
 */
public final class WalPage {
  public static final int BYTES = 8192;
  public static final int SHORT_HEADER_BYTES = 24;
  public static final int LONG_HEADER_BYTES = 40;

  static final int FLAGS = 2;
  static final int TIMELINE = 4;
  static final int ADDRESS = 8;
  static final int REMAINING = 16;

  /** The flag of a page that begins with the rest of a WAL record. */
  static final int CONTINUES = 1;

  static final int LONG_HEADER = 2;
  private static final int ALL_FLAGS = 0xF;

  /** The high byte of the magic number in every supported version. */
  private static final int MAGIC_FAMILY = 0xD1;

  private WalPage() {}

  /** Whether the {@link #SHORT_HEADER_BYTES} at {@code at} look like a page header. */
  public static boolean isHeader(byte[] data, int at) {
    return magic(data, at) >>> Byte.SIZE == MAGIC_FAMILY
        && (flags(data, at) & ~ALL_FLAGS) == 0
        && timeline(data, at) != 0
        && offset(address(data, at)) == 0
        && LittleEndian.getInt(data, at + REMAINING + Integer.BYTES) == 0;
  }

  public static int magic(byte[] data, int at) {
    return LittleEndian.getShort(data, at);
  }

  public static int timeline(byte[] data, int at) {
    return LittleEndian.getInt(data, at + TIMELINE);
  }

  /** The LSN that the page claims. In the unwritten part of a recycled segment it is an old one. */
  public static long address(byte[] data, int at) {
    return LittleEndian.getLong(data, at + ADDRESS);
  }

  /** How far into its page an LSN lies. */
  public static int offset(long lsn) {
    return (int) lsn & (BYTES - 1);
  }

  /** The LSN of the WAL record after one of that length, unless a segment begins between them. */
  static long after(long lsn, int recordLength) {
    int bytes = WalRecord.align(recordLength);
    int beyondPage = offset(lsn) + bytes - BYTES;
    int headers = beyondPage < 0 ? 0 : 1 + beyondPage / (BYTES - SHORT_HEADER_BYTES);
    return lsn + bytes + (long) headers * SHORT_HEADER_BYTES;
  }

  static int flags(byte[] data, int at) {
    return LittleEndian.getShort(data, at + FLAGS);
  }

  static int headerBytes(byte[] data, int at) {
    return (flags(data, at) & LONG_HEADER) == 0 ? SHORT_HEADER_BYTES : LONG_HEADER_BYTES;
  }

  /** The bytes still to come of a WAL record from an earlier page, or 0. */
  static int remaining(byte[] data, int at) {
    return (flags(data, at) & CONTINUES) == 0 ? 0 : LittleEndian.getInt(data, at + REMAINING);
  }
}
