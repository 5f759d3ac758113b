package io.walpress.options;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.time.ZoneId;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MomentTest {
  private static final ZoneId PARIS = ZoneId.of("Europe/Paris");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2026-03-01T13:30:00Z",
        "2026-03-01t13:30z",
        "20260301T133000Z",
        "2026-03-01 14:30:00+01",
        "2026-03-01 14:30:00.000000+01",
        "2026-03-01 19:00:00+5:30",
        "2026-03-01T08:30:00,000-0500",
        "2026-03-01 13:30:00.000 UTC",
        "2026-3-1 14:30 europe/paris",
        "2026-03-01T14:30+01:00[Europe/Paris]",
        "2026/03/01 14:30:00",
        " 1772371800000 "
      })
  void spellingsOfOneTimeAgree(String text) {
    assertThat(Moment.parse(text, PARIS).instant())
        .isEqualTo(Instant.parse("2026-03-01T13:30:00Z"));
  }

  @ParameterizedTest
  @CsvSource({
    "1772371800, milliseconds",
    "01/02/2026, year first",
    "2026-03-01 14:30 IST, 'IST'' is ambiguous'",
    "2026-10-25 02:30, clocks of Europe/Paris change",
    "2026-02-30, FEBRUARY 30"
  })
  void ambiguityIsNamed(String text, String why) {
    assertThatThrownBy(() -> Moment.parse(text, PARIS)).hasMessageContaining(why);
  }
}
