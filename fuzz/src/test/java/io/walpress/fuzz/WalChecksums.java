package io.walpress.fuzz;

import io.walpress.codec.LittleEndian;
import io.walpress.codec.wal.WalPage;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;

/** Gives changed WAL records their checksums again, so that the codec takes them apart. */
final class WalChecksums {
  private static final int FLAGS_AT = 2;
  private static final int LONG_HEADER = 2;
  private static final int ADDRESS_AT = 8;
  private static final int REMAINING_AT = 16;
  private static final int SHORT_HEADER_BYTES = 24;
  private static final int CRC_AT = 20;
  private static final int RECORD_HEADER_BYTES = 24;

  private WalChecksums() {}

  static long firstLsn(byte[] pages) {
    return pages.length < SHORT_HEADER_BYTES ? 0 : LittleEndian.getLong(pages, ADDRESS_AT);
  }

  static void mend(byte[] pages) {
    if (pages.length < WalPage.LONG_HEADER_BYTES) {
      return;
    }
    int first = (pages[FLAGS_AT] & LONG_HEADER) != 0 ? WalPage.LONG_HEADER_BYTES : 0;
    int[] places =
        IntStream.range(first, pages.length)
            .filter(at -> at % WalPage.BYTES >= SHORT_HEADER_BYTES)
            .toArray();
    byte[] records = new byte[places.length];
    for (int i = 0; i < places.length; i++) {
      records[i] = pages[places[i]];
    }
    long next = aligned(LittleEndian.getInt(pages, REMAINING_AT));
    while (next + RECORD_HEADER_BYTES <= records.length) {
      int at = (int) next;
      int length = LittleEndian.getInt(records, at);
      if (length < RECORD_HEADER_BYTES || length > records.length - at) {
        return;
      }
      CRC32C crc = new CRC32C();
      crc.update(records, at + RECORD_HEADER_BYTES, length - RECORD_HEADER_BYTES);
      crc.update(records, at, CRC_AT);
      for (int i = 0; i < Integer.BYTES; i++) {
        pages[places[at + CRC_AT + i]] = (byte) (crc.getValue() >> (8 * i));
      }
      next += aligned(length);
    }
  }

  private static long aligned(int length) {
    return (Integer.toUnsignedLong(length) + 7) & ~7L;
  }
}
