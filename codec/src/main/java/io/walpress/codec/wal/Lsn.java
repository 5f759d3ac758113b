package io.walpress.codec.wal;

import io.walpress.codec.WalpressException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The written form of a log sequence number, which is a byte position in the WAL. */
public final class Lsn {
  private static final Pattern WRITTEN = Pattern.compile("(\\p{XDigit}{1,8})/(\\p{XDigit}{1,8})");

  private Lsn() {}

  /** As PostgreSQL prints a {@code pg_lsn}: {@code 0/16B3748}. */
  public static String format(long lsn) {
    return String.format(Locale.ROOT, "%X/%X", lsn >>> Integer.SIZE, (int) lsn);
  }

  /** Reads {@link #format} in any letter case, also with pg_waldump's leading zeros. */
  public static long parse(String text) {
    Matcher halves = WRITTEN.matcher(text.strip());
    if (!halves.matches()) {
      throw new WalpressException(
          "'" + text + "' is not an LSN: expected two hexadecimal numbers, as in 0/16B3748");
    }
    return Long.parseLong(halves.group(1), 16) << Integer.SIZE
        | Long.parseLong(halves.group(2), 16);
  }
}
