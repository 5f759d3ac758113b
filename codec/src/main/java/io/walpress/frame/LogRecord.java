package io.walpress.frame;

import io.walpress.codec.Header;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A record of the raw topic. Its arrays are shared, not copied.
 *
 * @param timestamp milliseconds since the epoch, or -1
 */
@SuppressWarnings("ArrayRecordComponent") // equals and hashCode compare the content.
public record LogRecord(
    long offset,
    long timestamp,
    TimeType timeType,
    byte @Nullable [] key,
    List<Header> headers,
    byte @Nullable [] value) {

  /** The most that a record's key, headers and value may hold together. */
  public static final int MAX_BYTES = 128 << 20;

  /** Who set the timestamp. Frames store the position in this list. */
  public enum TimeType {
    CREATE,
    LOG_APPEND,
    NONE
  }

  /** About the size of the key, headers and value in a batch, and never less. */
  public long bytes() {
    long bytes = length(key) + length(value);
    for (Header header : headers) {
      // Three bytes of UTF-8 for a char at most, and two lengths.
      bytes += 3L * header.name().length() + length(header.value()) + 10;
    }
    return bytes;
  }

  private static long length(byte @Nullable [] bytes) {
    return bytes == null ? 0 : bytes.length;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof LogRecord that
        && offset == that.offset
        && timestamp == that.timestamp
        && timeType == that.timeType
        && Arrays.equals(key, that.key)
        && headers.equals(that.headers)
        && Arrays.equals(value, that.value);
  }

  @Override
  public int hashCode() {
    return Objects.hash(offset, timestamp, Arrays.hashCode(key), headers, Arrays.hashCode(value));
  }

  /** Leaves out the content, which is the user's and does not belong in logs. */
  @Override
  public String toString() {
    return "record " + offset + " (" + bytes() + " bytes at " + timestamp + ")";
  }
}
