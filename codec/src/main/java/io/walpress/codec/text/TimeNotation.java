package io.walpress.codec.text;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.walpress.codec.Bytes;
import io.walpress.codec.LittleEndian;
import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import java.util.Arrays;
import java.util.stream.Stream;

/**
 * A time of day, with or without a date before it, counted in units of its last digit from midnight
 * or from 1970. The style is the suffix. The detail is, from the lowest bit up:
 *
 * <pre>
 * fraction digits (4)  trailing zeros dropped (1)  comma for point (1)  T for space (1)  slashes (1)
 * </pre>
 */
final class TimeNotation implements Form.Notation {
  private static final byte[][] SUFFIXES =
      Stream.of("", "Z", "+00", "+00:00", "+0000", " UTC")
          .map(suffix -> suffix.getBytes(US_ASCII))
          .toArray(byte[][]::new);

  private static final int DIGITS = 0xF;
  private static final int TRIMMED = 0x10;
  private static final int COMMA = 0x20;
  private static final int LETTER_T = 0x40;
  private static final int SLASHES = 0x80;

  private static final int DATE_BYTES = "2000-01-01 ".length();
  private static final int CLOCK_BYTES = "00:00:00".length();
  private static final long MIDNIGHT = LittleEndian.getLong("00:00:00".getBytes(US_ASCII), 0);
  private static final long COLONS = 0x0000_FF00_00FF_0000L;
  private static final int MAX_FRACTION_DIGITS = 9;
  private static final int DAY_SECONDS = 24 * 60 * 60;

  /** Nanoseconds since 1970 stay below 2^62 in these years. */
  private static final int MIN_YEAR = 1900;

  private static final int MAX_YEAR = 2100;

  /** The date that was last converted, as text and in days: the next is mostly the same. */
  private final byte[] cachedDate = "1970-01-01 ".getBytes(US_ASCII);

  private long cachedDay;

  /** The end of what looks like a time at {@code from}, or {@code from}. */
  static int end(byte[] data, int from, int to) {
    int clock = clockStart(data, from, to);
    if (clock < 0) {
      return from;
    }
    int end = fractionEnd(data, clock + CLOCK_BYTES, to);
    return end + SUFFIXES[longestSuffix(data, end, to)].length;
  }

  private static int clockStart(byte[] data, int from, int to) {
    if (isClock(data, from, to)) {
      return from;
    }
    int clock = from + DATE_BYTES;
    return isClock(data, clock, to)
            && (data[from + 4] == '-' || data[from + 4] == '/')
            && data[from + 7] == data[from + 4]
            && (data[clock - 1] == ' ' || data[clock - 1] == 'T')
        ? clock
        : -1;
  }

  private static boolean isClock(byte[] data, int at, int to) {
    return at + CLOCK_BYTES <= to && matches(LittleEndian.getLong(data, at) ^ MIDNIGHT);
  }

  /** Whether eight bytes, less the pattern they should have, are three pairs of digits. */
  private static boolean matches(long digits) {
    return (Ascii.nonDigits(digits) | (digits & COLONS)) == 0;
  }

  private static int fractionEnd(byte[] data, int point, int to) {
    if (point == to || (data[point] != '.' && data[point] != ',')) {
      return point;
    }
    int end = Ascii.digitsEnd(data, point + 1, to);
    int digits = end - point - 1;
    // A comma before anything but milliseconds is more likely the end of a column.
    return (data[point] == ',' ? digits == 3 : digits > 0) ? end : point;
  }

  private static int longestSuffix(byte[] data, int at, int to) {
    int style = SUFFIXES.length - 1;
    while (!hasSuffix(style, data, at, Math.min(to, at + SUFFIXES[style].length))) {
      style--;
    }
    return style;
  }

  private static boolean hasSuffix(int style, byte[] data, int from, int to) {
    byte[] suffix = SUFFIXES[style];
    return to - from == suffix.length
        && (from == to
            || (data[from] == suffix[0] && Arrays.equals(suffix, 0, to - from, data, from, to)));
  }

  @Override
  public int guess(byte[] data, int from, int to, int previousForm) {
    int clock = clockStart(data, from, to);
    if (clock < 0) {
      return Form.TEXT;
    }
    int point = clock + CLOCK_BYTES;
    int end = fractionEnd(data, point, to);
    int digits = Math.max(0, end - point - 1);
    if (digits > MAX_FRACTION_DIGITS) {
      return Form.TEXT;
    }
    int kind = clock == from ? Form.CLOCK : Form.DATE_TIME;
    int usual = Form.kind(previousForm) == kind ? Form.detail(previousForm) & DIGITS : 0;
    usual = Math.max(usual, (digits + 2) / 3 * 3);
    int detail = digits < usual && data[end - 1] != '0' ? usual | TRIMMED : digits;
    detail |= digits > 0 && data[point] == ',' ? COMMA : 0;
    if (kind == Form.DATE_TIME) {
      detail |= (data[clock - 1] == 'T' ? LETTER_T : 0) | (data[from + 4] == '/' ? SLASHES : 0);
    }
    return Form.of(kind, longestSuffix(data, end, to), detail);
  }

  @Override
  public long parse(int form, byte[] data, int from, int to) {
    int detail = Form.detail(form);
    int clock = Form.kind(form) == Form.CLOCK ? from : from + DATE_BYTES;
    int end = to - SUFFIXES[Form.style(form)].length;
    if (!isClock(data, clock, end) || !hasSuffix(Form.style(form), data, end, to)) {
      return Source.NONE;
    }
    long pairs = pairs(LittleEndian.getLong(data, clock) ^ MIDNIGHT);
    int hour = (int) pairs & 0xFF;
    int minute = (int) (pairs >>> 24) & 0xFF;
    int second = (int) (pairs >>> 48) & 0xFF;
    long fraction = parseFraction(detail, data, clock + CLOCK_BYTES, end);
    long day = clock == from ? 0 : parseDay(detail, data, from);
    if (hour > 23 || minute > 59 || second > 59 || fraction < 0 || day == Source.NONE) {
      return Source.NONE;
    }
    long seconds = day * DAY_SECONDS + (hour * 60L + minute) * 60 + second;
    return seconds * Ascii.powerOfTen(detail & DIGITS) + fraction;
  }

  private static long parseFraction(int detail, byte[] data, int point, int end) {
    int missing = (detail & DIGITS) - Math.max(0, end - point - 1);
    boolean trimmed = (detail & TRIMMED) != 0;
    if (end == point) {
      return trimmed || missing == 0 ? 0 : -1;
    }
    boolean fits = trimmed ? missing >= 0 && data[end - 1] != '0' : missing == 0;
    return fits && end > point + 1 && data[point] == point(detail)
        ? Ascii.parseDigits(data, point + 1, end) * Ascii.powerOfTen(missing)
        : -1;
  }

  private long parseDay(int detail, byte[] data, int from) {
    if (data[from + 4] != dash(detail)
        || data[from + 7] != dash(detail)
        || data[from + 10] != gap(detail)) {
      return Source.NONE;
    }
    if (LittleEndian.getLong(data, from) == LittleEndian.getLong(cachedDate, 0)
        && LittleEndian.getShort(data, from + 8) == LittleEndian.getShort(cachedDate, 8)) {
      return cachedDay;
    }
    int year = (int) Ascii.parseDigits(data, from, from + 4);
    int month = (int) Ascii.parseDigits(data, from + 5, from + 7);
    int day = (int) Ascii.parseDigits(data, from + 8, from + 10);
    if (year < MIN_YEAR
        || year > MAX_YEAR
        || month < 1
        || month > 12
        || day < 1
        || day > Month.of(month).length(Year.isLeap(year))) {
      return Source.NONE;
    }
    System.arraycopy(data, from, cachedDate, 0, DATE_BYTES);
    cachedDay = LocalDate.of(year, month, day).toEpochDay();
    return cachedDay;
  }

  /** Turns each digit into ten times itself plus the next. */
  private static long pairs(long digits) {
    return digits * 10 + (digits >>> Byte.SIZE);
  }

  @Override
  public void print(int form, long value, Bytes out) {
    int detail = Form.detail(form);
    long unit = Ascii.powerOfTen(detail & DIGITS);
    long seconds = Math.floorDiv(value, unit);
    if (Form.kind(form) == Form.DATE_TIME) {
      printDay(detail, Math.floorDiv(seconds, DAY_SECONDS), out);
    }
    int second = Math.floorMod(seconds, DAY_SECONDS);
    out.putLong(MIDNIGHT + digits(second / 3600, second / 60 % 60, second % 60));
    printFraction(detail, value - seconds * unit, out);
    for (byte next : SUFFIXES[Form.style(form)]) {
      out.put(next);
    }
  }

  private void printDay(int detail, long day, Bytes out) {
    if (day != cachedDay) {
      LocalDate date = LocalDate.ofEpochDay(day);
      int year = date.getYear();
      LittleEndian.putLong(cachedDate, 0, MIDNIGHT + digits(year / 100, 0, 0));
      LittleEndian.putLong(
          cachedDate, 2, MIDNIGHT + digits(year % 100, date.getMonthValue(), date.getDayOfMonth()));
      cachedDay = day;
    }
    cachedDate[4] = (byte) dash(detail);
    cachedDate[7] = (byte) dash(detail);
    cachedDate[10] = (byte) gap(detail);
    out.put(cachedDate);
  }

  /** The digits of three numbers below 100, placed as in {@link #MIDNIGHT}. */
  private static long digits(long first, long second, long third) {
    long all = first | second << 24 | third << 48;
    long tens = ((all * 103) >>> 10) & 0x000F_0000_0F00_000FL;
    return tens | (all - tens * 10) << Byte.SIZE;
  }

  private static void printFraction(int detail, long fraction, Bytes out) {
    int digits = detail & DIGITS;
    long shown = fraction;
    for (; (detail & TRIMMED) != 0 && digits > 0 && shown % 10 == 0; digits--) {
      shown /= 10;
    }
    if (digits > 0) {
      out.put(point(detail));
      Ascii.putDigits(shown, digits, out);
    }
  }

  private static char dash(int detail) {
    return (detail & SLASHES) != 0 ? '/' : '-';
  }

  private static char gap(int detail) {
    return (detail & LETTER_T) != 0 ? 'T' : ' ';
  }

  private static char point(int detail) {
    return (detail & COMMA) != 0 ? ',' : '.';
  }
}
