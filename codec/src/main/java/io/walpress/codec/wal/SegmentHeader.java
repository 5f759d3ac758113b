package io.walpress.codec.wal;

import io.walpress.codec.LittleEndian;
import org.jspecify.annotations.Nullable;

/**
 * What the first page of a WAL segment says about it and its cluster.
 *
 * @param timeline the timeline on which that page was written, which for the first segment of a new
 *     timeline is older than the one in the file's name
 */
public record SegmentHeader(
    long systemId, int segmentBytes, int pageBytes, int timeline, long startLsn, int magic) {
  public static final int MIN_SEGMENT_BYTES = 1 << 20;
  public static final int MAX_SEGMENT_BYTES = 1 << 30;

  private static final int SYSTEM_ID = 24;
  private static final int SEGMENT_BYTES = 32;
  private static final int PAGE_BYTES = 36;

  /** The header at the start of the given bytes, or null if they do not begin a segment. */
  public static @Nullable SegmentHeader of(byte[] data, int from, int length) {
    if (length < WalPage.LONG_HEADER_BYTES
        || !WalPage.isHeader(data, from)
        || WalPage.headerBytes(data, from) != WalPage.LONG_HEADER_BYTES) {
      return null;
    }
    int segmentBytes = LittleEndian.getInt(data, from + SEGMENT_BYTES);
    long startLsn = WalPage.address(data, from);
    if (segmentBytes < MIN_SEGMENT_BYTES
        || Integer.bitCount(segmentBytes) != 1
        || (startLsn & (segmentBytes - 1)) != 0) {
      return null;
    }
    return new SegmentHeader(
        LittleEndian.getLong(data, from + SYSTEM_ID),
        segmentBytes,
        LittleEndian.getInt(data, from + PAGE_BYTES),
        WalPage.timeline(data, from),
        startLsn,
        WalPage.magic(data, from));
  }
}
