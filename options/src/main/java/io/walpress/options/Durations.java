package io.walpress.options;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.TypeConversionException;

/** Lengths of time as people type them. */
public final class Durations {
  private static final Pattern PART =
      Pattern.compile("\\G(\\d{1,9}(?:\\.\\d{1,9})?)\\s*([a-z]+)\\s*");

  private Durations() {}

  /**
   * Reads {@code 500ms}, {@code 30s}, {@code 1h30m} or {@code 7 days}, in any letter case. Only
   * zero may go without a unit, since Kafka's people would mean milliseconds and others seconds.
   */
  public static Duration parse(String text) {
    String typed = text.strip().toLowerCase(Locale.ROOT);
    if (typed.equals("0")) {
      return Duration.ZERO;
    }
    Duration total = Duration.ZERO;
    int end = 0;
    for (Matcher part = PART.matcher(typed); part.find(); end = part.end()) {
      BigDecimal unit = BigDecimal.valueOf(unit(part.group(2), text).toMillis());
      total = total.plusMillis(new BigDecimal(part.group(1)).multiply(unit).longValue());
    }
    if (end == 0 || end < typed.length()) {
      throw refusal(text);
    }
    return total;
  }

  private static Duration unit(String name, String text) {
    return switch (name) {
      case "ms" -> Duration.ofMillis(1);
      case "s", "sec", "second", "seconds" -> Duration.ofSeconds(1);
      case "m", "min", "minute", "minutes" -> Duration.ofMinutes(1);
      case "h", "hour", "hours" -> Duration.ofHours(1);
      case "d", "day", "days" -> Duration.ofDays(1);
      default -> throw refusal(text);
    };
  }

  private static TypeConversionException refusal(String text) {
    return new TypeConversionException(
        "'" + text + "' is not a duration with a unit, such as 500ms, 30s, 5m, 1h or 7d");
  }
}
