package io.walpress.archive;

import io.walpress.codec.WalpressException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The name of a file that PostgreSQL archives. */
public record WalFileName(String text, Kind kind, int timeline) {
  private static final Pattern FORM =
      Pattern.compile(
          "(?!0{8})([0-7][0-9A-F]{7})(?:(\\.history)|[0-7][0-9A-F]{15}(?:(\\.partial)|(\\.[0-9A-F]{8}\\.backup))?)");

  /** What a file holds. */
  public enum Kind {
    SEGMENT,
    /** The written part of a timeline's last segment. */
    PARTIAL,
    HISTORY,
    BACKUP
  }

  /** The name, or null if PostgreSQL gives no file such a one. */
  public static @Nullable WalFileName of(String text) {
    Matcher parts = FORM.matcher(text);
    if (!parts.matches()) {
      return null;
    }
    Kind kind = Kind.SEGMENT;
    if (parts.group(2) != null) {
      kind = Kind.HISTORY;
    } else if (parts.group(3) != null) {
      kind = Kind.PARTIAL;
    } else if (parts.group(4) != null) {
      kind = Kind.BACKUP;
    }
    return new WalFileName(text, kind, Integer.parseInt(parts.group(1), 16));
  }

  public static WalFileName parse(String text) {
    WalFileName name = of(text);
    if (name == null) {
      throw new WalpressException(
          "'"
              + text
              + "' is not the name of a WAL file, such as 000000010000000000000002 or 00000002.history");
    }
    return name;
  }

  /** The segment that holds that LSN. */
  public static WalFileName segment(int timeline, long lsn, int segmentBytes) {
    String text =
        "%08X%08X%08X"
            .formatted(timeline, lsn >>> Integer.SIZE, (lsn & 0xFFFFFFFFL) / segmentBytes);
    return new WalFileName(text, Kind.SEGMENT, timeline);
  }

  public static WalFileName history(int timeline) {
    return new WalFileName("%08X.history".formatted(timeline), Kind.HISTORY, timeline);
  }

  public boolean holdsWal() {
    return kind == Kind.SEGMENT || kind == Kind.PARTIAL;
  }

  /** The LSNs of the segment that it names. */
  public LsnRange range(int segmentBytes) {
    long low = Long.parseLong(text.substring(16, 24), 16) * segmentBytes;
    if (low >>> Integer.SIZE != 0) {
      throw new WalpressException(
          text + " is no name of a cluster whose segments have " + (segmentBytes >> 20) + " MiB");
    }
    long start = Long.parseLong(text.substring(8, 16), 16) << Integer.SIZE | low;
    return new LsnRange(start, start + segmentBytes);
  }

  @Override
  public String toString() {
    return text;
  }
}
