package io.walpress.golden;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.walpress.codec.Header;
import io.walpress.frame.LogRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;

/** Records for the rules of the text format that ordinary samples do not reach. */
final class RareText {
  private final List<LogRecord> records = new ArrayList<>();

  /** Scales and sums until the history wraps, many headers, and more fields than a model holds. */
  static List<LogRecord> records() {
    RareText text = new RareText();
    Random random = new Random(1);
    for (int i = 0, seconds = 1_767_225_600; i < 7500; i++) {
      int x = i < 300 ? random.nextInt(1_000_000) : i;
      int y = i < 300 ? random.nextInt(1_000_000) : 500 * i;
      seconds += i < 300 ? random.nextInt(1000) : 1;
      text.add(
          String.format(
              Locale.ROOT,
              "{\"a\":\"2026/01/01 10:%1$02d:00\",\"b\":\"2026-01-01T10:%1$02d:00+00:00\",\"ns\":%2$d000000000,"
                  + "\"s\":%2$d,\"ms\":%2$d000,\"x\":%3$d,\"y\":%4$d,\"sum\":%5$d,\"diff\":%6$d}",
              i % 60,
              seconds,
              x,
              y,
              x + y,
              x - y),
          0);
    }
    for (int i = 0; i < 40; i++) {
      text.add("headers", i == 20 ? 70 : 10);
    }
    for (int i = 0; i < 3 * 36; i++) {
      StringBuilder line = new StringBuilder("{\"n\":" + i);
      for (int field = 0; field < 150 + i / 3; field++) {
        line.append(",\"").append(word(200 * (i / 3) + field)).append("\":").append(i);
      }
      text.add(line + "}", 0);
    }
    return text.records;
  }

  private void add(String value, int headerCount) {
    List<Header> headers = new ArrayList<>();
    while (headers.size() < headerCount) {
      byte[] content = headers.size() == 3 ? null : new byte[] {'v'};
      headers.add(new Header(word(10 * records.size() + headers.size()), content));
    }
    records.add(
        new LogRecord(
            records.size(), -1, LogRecord.TimeType.NONE, null, headers, value.getBytes(UTF_8)));
  }

  private static String word(int number) {
    StringBuilder word = new StringBuilder();
    Integer.toString(number).chars().forEach(digit -> word.append((char) (digit - '0' + 'k')));
    return word.toString();
  }
}
