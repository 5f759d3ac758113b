package io.walpress.codec.wal;

import io.walpress.codec.LittleEndian;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32C;

/**
 * Finds how much of a segment file has been written. A file in pg_wal has its full size from the
 * start, and holds zeros or an older segment's pages after the last WAL record.
 */
public final class SegmentEnd {
  /** The info, resource manager and padding of the WAL record that ends a segment early. */
  private static final int SWITCH = 0x40;

  private SegmentEnd() {}

  /**
   * The number of leading bytes that the server will not change again: all of a finished segment.
   *
   * @param file begins with that header, and may be shorter than a segment
   * @param knownPartial whether the file is known to be unfinished. If not, a tail that no server
   *     would leave counts as content.
   */
  public static int of(ByteBuffer file, SegmentHeader header, boolean knownPartial) {
    byte[] page = new byte[WalPage.BYTES];
    int lastPage = 0;
    boolean recordBegun = false;
    boolean begunBeforeLast = false;
    for (int at = 0; at < file.limit(); at += WalPage.BYTES) {
      int length = Math.min(WalPage.SHORT_HEADER_BYTES, file.limit() - at);
      Arrays.fill(page, 0, WalPage.SHORT_HEADER_BYTES, (byte) 0);
      file.get(at, page, 0, length);
      if (WalPage.isHeader(page, 0) && WalPage.address(page, 0) == header.startLsn() + at) {
        lastPage = at;
        begunBeforeLast = recordBegun;
        recordBegun |= firstRecord(page) < WalPage.BYTES;
      } else if (!knownPartial
          && !WalPage.isHeader(page, 0)
          && LittleEndian.getLong(page, 0) != 0) {
        return file.limit();
      }
    }
    int length = Math.min(WalPage.BYTES, file.limit() - lastPage);
    Arrays.fill(page, (byte) 0);
    file.get(lastPage, page, 0, length);
    boolean lastOfSegment = lastPage + length == header.segmentBytes();
    long earliestPrevious = begunBeforeLast ? header.startLsn() : 0;
    int end =
        endInPage(
            page, header.startLsn() + lastPage, earliestPrevious, lastOfSegment, knownPartial);
    return end < 0 ? file.limit() : lastPage + Math.min(end, length);
  }

  /**
   * Where the intact WAL records of the last written page end, or -1 if the segment is finished.
   */
  private static int endInPage(
      byte[] page,
      long pageLsn,
      long earliestPrevious,
      boolean lastOfSegment,
      boolean knownPartial) {
    int at = firstRecord(page);
    if (at > WalPage.BYTES) {
      return lastOfSegment && !knownPartial ? -1 : 0;
    }
    int remaining = WalPage.remaining(page, 0);
    if (remaining >= Long.BYTES
        && remaining < WalRecord.HEADER_BYTES
        && remaining % Long.BYTES == 0
        && LittleEndian.getInt(page, at - Long.BYTES) == SWITCH) {
      return knownPartial ? at : -1;
    }
    CRC32C crc = new CRC32C();
    for (long previous = -1; at < WalPage.BYTES; ) {
      int length = WalRecord.length(page, at);
      if (length == 0 || !WalRecord.isLength(length) || length > WalPage.BYTES - at) {
        return lastOfSegment && length != 0 && !knownPartial ? -1 : at;
      }
      // A standby leaves intact WAL records of an older segment on the rest of the page.
      long claimed = LittleEndian.getLong(page, at + WalRecord.PREVIOUS);
      if ((previous < 0 ? claimed < earliestPrevious : claimed != previous)
          || WalRecord.checksum(crc, page, at, length)
              != LittleEndian.getInt(page, at + WalRecord.CRC)) {
        return at;
      }
      if (LittleEndian.getInt(page, at + WalRecord.INFO) == SWITCH && !knownPartial) {
        return -1;
      }
      previous = pageLsn + at;
      at += WalRecord.align(length);
    }
    return at;
  }

  /** Where the page's first WAL record begins, which is beyond the page if none does. */
  private static int firstRecord(byte[] page) {
    int remaining =
        (int) Math.min(Integer.toUnsignedLong(WalPage.remaining(page, 0)), WalPage.BYTES);
    return WalPage.headerBytes(page, 0) + WalRecord.align(remaining);
  }
}
