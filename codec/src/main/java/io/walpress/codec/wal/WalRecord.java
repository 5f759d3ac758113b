package io.walpress.codec.wal;

import io.walpress.codec.LittleEndian;
import java.util.zip.CRC32C;

/**
 * The fixed header of a WAL record. {@link RecordLayout} describes what follows it.
 *
 * <pre>
 *  0  length            4  of the whole WAL record, without page headers and padding
 *  4  xid               4
 *  8  previous          8  the LSN of the WAL record before
 * 16  info              1
 * 17  resource manager  1
 * 18  zero              2
 * 20  CRC-32C           4  of all that follows, and then of the 20 bytes above
 * </pre>
 */
final class WalRecord {
  static final int XID = 4;
  static final int PREVIOUS = 8;
  static final int INFO = 16;
  static final int RESOURCE_MANAGER = 17;
  static final int ZERO = 18;
  static final int CRC = 20;
  static final int HEADER_BYTES = 24;

  /** WAL records begin at multiples of this. */
  static final int ALIGNMENT = 8;

  static final int MAX_BYTES = 1 << 30;

  private WalRecord() {}

  static int length(byte[] data, int at) {
    return LittleEndian.getInt(data, at);
  }

  static boolean isLength(int length) {
    return length >= HEADER_BYTES && length <= MAX_BYTES;
  }

  static int align(int length) {
    return (length + ALIGNMENT - 1) & -ALIGNMENT;
  }

  /** The CRC that a WAL record should carry, if it lies in one piece at {@code at}. */
  static int checksum(CRC32C crc, byte[] data, int at, int length) {
    crc.reset();
    crc.update(data, at + HEADER_BYTES, length - HEADER_BYTES);
    crc.update(data, at, CRC);
    return (int) crc.getValue();
  }
}
