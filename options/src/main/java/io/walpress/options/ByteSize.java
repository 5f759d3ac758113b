package io.walpress.options;

import io.walpress.codec.WalpressException;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.TypeConversionException;

/** A number of bytes as people type and read it. Units are powers of 1,024, as in PostgreSQL. */
public record ByteSize(long bytes) {
  private static final String PREFIXES = "kmgt";
  private static final Pattern FORM =
      Pattern.compile("(\\d{1,19}(?:\\.\\d{1,9})?)\\s*(?:([kmgt])(?:i?b|i)?|b)?");

  /** Reads {@code 512}, {@code 64KiB}, {@code 4m} or {@code 1.5 GB}, in any letter case. */
  public static ByteSize parse(String text) {
    Matcher form = FORM.matcher(text.strip().toLowerCase(Locale.ROOT));
    if (!form.matches()) {
      throw new TypeConversionException("'" + text + "' is not a size such as 64KiB or 4MiB");
    }
    int power = form.group(2) == null ? 0 : PREFIXES.indexOf(form.group(2)) + 1;
    BigDecimal bytes =
        new BigDecimal(form.group(1)).multiply(BigDecimal.valueOf(1L << (10 * power)));
    if (bytes.toBigInteger().bitLength() >= Long.SIZE) {
      throw new TypeConversionException("'" + text + "' is too large");
    }
    return new ByteSize(bytes.longValue());
  }

  /** For people: {@code 912 B}, {@code 16.0 MiB}. */
  public static String format(long bytes) {
    int power =
        Math.min((Long.SIZE - 1 - Long.numberOfLeadingZeros(bytes | 1)) / 10, PREFIXES.length());
    if (power == 0 || bytes < 0) {
      return bytes + " B";
    }
    return String.format(
        Locale.ROOT,
        "%.1f %CiB",
        (double) bytes / (1L << (10 * power)),
        PREFIXES.charAt(power - 1));
  }

  /** The size for a setting that is an int. */
  public int toInt() {
    if (bytes > Integer.MAX_VALUE) {
      throw new WalpressException(this + " is too large");
    }
    return (int) bytes;
  }

  @Override
  public String toString() {
    return format(bytes);
  }
}
