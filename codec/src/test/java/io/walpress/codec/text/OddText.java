package io.walpress.codec.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Makes text that is almost, but not quite, what the codec expects. */
public final class OddText {
  static final List<String> VALUES =
      List.of(
          ("0|-0|00|007|-007|1|-1|+1|42|-0.0|0.0|0.50|-0.05|.5|5.|1.2.3|1e9|1E-7|00.5|12.340"
                  + "|3999999999999999999|4611686018427387904|9223372036854775807"
                  + "|-9223372036854775808|-3999999999999999999|99999999999999999999999"
                  + "|0.123456789012345678|0.0000000000000000000001|0000000000000000000001"
                  + "|1767225600123|1767225600123456|1767225600123456789"
                  + "|2026-01-01T00:00:00Z|2026-02-28 23:59:59.5+00|2026-02-29T10:00:00.120Z"
                  + "|2024-02-29 10:00:00,123|2026/12/31 23:59:60|1969-12-31T23:59:59.999999999Z"
                  + "|0000-00-00 00:00:00|9999-12-31T23:59:59Z|2026-13-01T24:00:00+00:00"
                  + "|2100-12-31 23:59:59.999999999 UTC|2026-01-01T00:00:00.1234567891Z"
                  + "|2026-01-01T00:00:00.Z|1900-01-01T00:00:00.000+0000|12:00:00|23:59:59.10"
                  + "|0/16B3748|00ff|DEADBEEF1|dEaD1|fffffffffffffff0|0fffffffffffff1|0x1F"
                  + "|AA==|AAA=|AB==|/w==|//8=|AIA=|gA==|ALbz|AAAAAAAA|f/////8=|====|A==="
                  + "|a34b7ffa-8b1c-4329-8483-996343ea7d7f|A34B7FFA-8B1C-4329-B483-996343EA7D7F"
                  + "|018f3c2e-7a10-7cc3-98c4-dc0c0c07398f|a34b7ffa-8B1C-4329-8483-996343ea7d7f"
                  + "|00000000-0000-0000-0000-000000000000|pi_fYQZKxkUO3xiDvYvDYsbkRM2"
                  + "|null|true||x|camelCaseHTTPServer|two words|don't|Ã©tÃ©|ÿþ|\0\1|a\\|\\\""
                  + "|\"|'|a: b|k=v|\r|\t|abcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyz")
              .split("\\|", -1));

  private static final List<String> GAPS =
      List.of(" ", ",", ", ", ": ", " - ", "{\"a\":", ",\"b\":", "}", " [", "] ", " k=", "/", "");
  private static final List<String> QUOTES = List.of("", "", "\"", "\"", "'", "\\\"");
  private static final String SUBSTITUTES = "0019aF-.:= \"";

  private OddText() {}

  /** One of {@link #VALUES}, now and then with a byte changed, added or dropped. */
  static String value(Random random) {
    StringBuilder value = new StringBuilder(pick(VALUES, random));
    while (random.nextInt(3) == 0 && value.length() > 0) {
      int at = random.nextInt(value.length());
      int index = random.nextInt(SUBSTITUTES.length());
      value.replace(at, at + random.nextInt(2), SUBSTITUTES.substring(index, index + (at & 1)));
    }
    return value.toString();
  }

  /** Lines of a few layouts, whose values often repeat. */
  public static byte[] lines(Random random, int count) {
    List<List<String>> layouts = new ArrayList<>();
    for (int i = random.nextInt(6); i >= 0; i--) {
      List<String> parts = new ArrayList<>();
      for (int j = random.nextInt(12); j >= 0; j--) {
        parts.addAll(List.of(pick(GAPS, random), quoted(random, 0)));
      }
      layouts.add(parts);
    }
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < count; i++) {
      List<String> parts = pick(layouts, random);
      for (int change = random.nextInt(4); change > 0; change--) {
        parts.set(random.nextInt(parts.size()) | 1, quoted(random, 0));
      }
      text.append(String.join("", parts)).append(random.nextInt(9) == 0 ? "\r\n" : "\n");
    }
    return text.toString().getBytes(ISO_8859_1);
  }

  private static String quoted(Random random, int depth) {
    String quote = pick(QUOTES, random);
    String inner = depth < 8 && random.nextInt(5) == 0 ? quoted(random, depth + 1) : "";
    return quote + value(random) + (inner.isEmpty() ? "" : pick(GAPS, random) + inner) + quote;
  }

  private static <T> T pick(List<T> list, Random random) {
    return list.get(random.nextInt(list.size()));
  }
}
