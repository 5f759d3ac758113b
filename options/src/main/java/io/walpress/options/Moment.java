package io.walpress.options;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.TypeConversionException;

/**
 * A point in time as people type it.
 *
 * @param assumedZone the zone that it was taken to be in, if the text named none
 */
public record Moment(Instant instant, @Nullable ZoneId assumedZone) {
  /** Smaller numbers are milliseconds before 1973, and much more likely seconds or a date. */
  private static final long MIN_EPOCH_MILLIS = 100_000_000_000L;

  /** Larger ones are past the year 5000, and much more likely microseconds. */
  private static final long MAX_EPOCH_MILLIS = 1000 * MIN_EPOCH_MILLIS;

  private static final Pattern NUMBER = Pattern.compile("\\d{1,18}");
  private static final Pattern FORM =
      Pattern.compile(
          "(\\d{4})(?:[-/](\\d\\d?)[-/](\\d\\d?)|(\\d\\d)(\\d\\d))"
              + "(?:(?:[tT_]|\\s+)(\\d\\d?):?(\\d\\d)(?::?(\\d\\d)(?:[.,](\\d{1,9}))?)?)?"
              + "\\s*(\\S*)");
  private static final Pattern OFFSET = Pattern.compile("([+-]\\d\\d?(?::?\\d\\d)?)(?:\\[.*])?");

  /** Reads ISO 8601, PostgreSQL's form, or milliseconds since the epoch. */
  public static Moment parse(String text, ZoneId localZone) {
    String typed = text.strip();
    if (NUMBER.matcher(typed).matches()) {
      return new Moment(ofEpochMillis(Long.parseLong(typed)), null);
    }
    Matcher form = FORM.matcher(typed);
    if (!form.matches()) {
      throw refusal(typed, "write the year first, as in 2026-03-01 14:30:00+01");
    }
    try {
      int compact = form.group(2) == null ? 2 : 0;
      String fraction = form.group(9) == null ? "" : form.group(9);
      LocalDateTime local =
          LocalDateTime.of(
              number(form, 1),
              number(form, 2 + compact),
              number(form, 3 + compact),
              number(form, 6),
              number(form, 7),
              number(form, 8),
              Integer.parseInt((fraction + "000000000").substring(0, 9)));
      ZoneId zone = form.group(10).isEmpty() ? localZone : zone(form.group(10), typed);
      List<ZoneOffset> offsets = zone.getRules().getValidOffsets(local);
      if (offsets.size() != 1) {
        throw refusal(
            typed, "the clocks of " + zone + " change then, so add an offset such as +01");
      }
      return new Moment(local.toInstant(offsets.get(0)), form.group(10).isEmpty() ? zone : null);
    } catch (DateTimeException e) {
      throw refusal(typed, String.valueOf(e.getMessage()));
    }
  }

  public long millis() {
    return instant.toEpochMilli();
  }

  private static Instant ofEpochMillis(long millis) {
    if (millis != 0 && (millis < MIN_EPOCH_MILLIS || millis >= MAX_EPOCH_MILLIS)) {
      throw refusal(
          String.valueOf(millis), "a bare number is milliseconds since 1970, which has 13 digits");
    }
    return Instant.ofEpochMilli(millis);
  }

  private static ZoneId zone(String name, String typed) {
    Matcher offset = OFFSET.matcher(name);
    if (offset.matches()) {
      return ZoneOffset.of(offset.group(1).replaceFirst("^([+-])(\\d:)", "$10$2"));
    }
    if (List.of("Z", "UTC", "GMT").contains(name.toUpperCase(Locale.ROOT))) {
      return ZoneOffset.UTC;
    }
    // Not abbreviations, which name several zones each; nor UTC+1, which PostgreSQL reads as -01.
    return ZoneId.getAvailableZoneIds().stream()
        .filter(id -> id.contains("/") && id.equalsIgnoreCase(name))
        .map(ZoneId::of)
        .findAny()
        .orElseThrow(
            () -> refusal(typed, "'" + name + "' is ambiguous; use +01, UTC or Europe/Paris"));
  }

  private static int number(Matcher form, int group) {
    return form.group(group) == null ? 0 : Integer.parseInt(form.group(group));
  }

  private static TypeConversionException refusal(String typed, String why) {
    return new TypeConversionException("'" + typed + "' is not a clear time: " + why);
  }
}
