package io.walpress.codec.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.walpress.codec.Bytes;
import java.math.BigInteger;
import java.time.Instant;
import java.util.Base64;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FormTest {
  private final Form parser = new Form();
  private final Form printer = new Form();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "0|0",
        "-12.50|-1250",
        "007|7",
        "3999999999999999999|3999999999999999999",
        "00ff|255",
        "D90A1A0|227582368",
        "/w==|-1",
        "AIA=|128",
        "00:01:02,345|62345",
        "1970/01/02 00:00:01 UTC|86401",
        "1969-12-31T23:59:59.5Z|-500",
      })
  void numbersHaveTheirValues(String text, long value) {
    assertThat(parse(guess(text), text)).isEqualTo(value);
    assertThat(print(guess(text), value)).isEqualTo(text);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-0",
        "-0.0",
        "+1",
        "5.",
        ".5",
        "4611686018427387904",
        "dEaD1",
        "AB==",
        "AAA=",
        "24:00:00",
        "23:59:60",
        "2026-02-29 10:00:00",
        "0000-00-00 00:00:00",
        "9999-12-31T23:59:59Z",
        ""
      })
  void whatWouldPrintDifferentlyIsNoNumber(String text) {
    assertThat(parse(guess(text), text)).isEqualTo(Source.NONE);
  }

  @Test
  void whateverAnyFormParsesItPrintsBack() {
    Random random = new Random(1);
    Set<Integer> forms = new LinkedHashSet<>();
    int parsed = 0;
    for (int i = 0; i < 20_000; i++) {
      String text = OddText.value(random);
      forms.add(guess(text));
      for (int form : forms) {
        long value = parse(form, text);
        if (value != Source.NONE) {
          assertThat(Math.abs(value)).as(text).isLessThan(1L << 62);
          assertThat(print(form, value)).isEqualTo(text);
          parsed++;
        }
      }
    }
    assertThat(parsed).isGreaterThan(10_000);
  }

  @Test
  void timesAndBase64AgreeWithTheJdk() {
    Random random = new Random(2);
    int time = guess("2026-01-01T00:00:00Z");
    int base64 = guess("AA==");
    for (int i = 0; i < 5000; i++) {
      long seconds = random.nextLong(-2_000_000_000L, 4_000_000_000L);
      assertRoundTrip(time, Instant.ofEpochSecond(seconds).toString(), seconds);
      long number = random.nextLong() >> (16 + random.nextInt(48));
      byte[] bytes = BigInteger.valueOf(number).toByteArray();
      assertRoundTrip(base64, Base64.getEncoder().encodeToString(bytes), number);
    }
  }

  @Test
  void uuidsOfAnyVersionAndCaseCostNoMoreThanTheirBits() {
    Random random = new Random(3);
    for (boolean upperCase : new boolean[] {false, true}) {
      StringBuilder lines = new StringBuilder();
      for (int i = 0; i < 2000; i++) {
        lines.append(new UUID(random.nextLong(), random.nextLong())).append('\n');
      }
      String text = upperCase ? lines.toString().toUpperCase(Locale.ROOT) : lines.toString();
      assertThat(Spans.roundTrip(text.getBytes(ISO_8859_1))).isBetween(2000 * 16, 2000 * 33 / 2);
    }
  }

  private void assertRoundTrip(int form, String text, long value) {
    assertThat(parse(form, text)).isEqualTo(value);
    assertThat(print(form, value)).isEqualTo(text);
  }

  private int guess(String text) {
    return parser.guess(text.getBytes(ISO_8859_1), 0, text.length(), Form.TEXT);
  }

  private long parse(int form, String text) {
    return parser.parse(form, text.getBytes(ISO_8859_1), 0, text.length());
  }

  private String print(int form, long value) {
    Bytes out = new Bytes();
    printer.print(form, value, out);
    return new String(out.toArray(), ISO_8859_1);
  }
}
