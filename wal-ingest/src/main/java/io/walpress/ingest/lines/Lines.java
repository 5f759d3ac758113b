package io.walpress.ingest.lines;

import io.walpress.codec.Bytes;
import io.walpress.codec.WalpressException;
import io.walpress.frame.LogRecord;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Cuts a stream into lines as they arrive, without decoding them. LF, CRLF and CR each end a line
 * and are no part of it, and nor is a UTF-8 byte order mark.
 */
public final class Lines {
  private static final byte[] UTF8_MARK = HexFormat.of().parseHex("efbbbf");

  /** How files begin whose bytes would make nonsense as lines. */
  private static final Map<String, String> NOT_LINES =
      Map.of(
          "fffe", "is UTF-16; save it as UTF-8",
          "feff", "is UTF-16; save it as UTF-8",
          "1f8b", "is compressed; pipe it through zcat",
          "28b52ffd", "is compressed; pipe it through zstdcat");

  private final Consumer<byte[]> consumer;
  private final Bytes line = new Bytes();
  private long count;
  private boolean afterReturn;

  private Lines(Consumer<byte[]> consumer) {
    this.consumer = consumer;
  }

  public static void read(InputStream in, Consumer<byte[]> consumer) throws IOException {
    Lines lines = new Lines(consumer);
    byte[] buffer = new byte[64 << 10];
    for (int length = in.read(buffer); length >= 0; length = in.read(buffer)) {
      lines.cut(buffer, length);
    }
    if (lines.line.size() > 0) {
      lines.endLine(false);
    }
  }

  private void cut(byte[] buffer, int length) {
    int from = afterReturn && length > 0 && buffer[0] == '\n' ? 1 : 0;
    for (int at = from; at < length; at++) {
      if (buffer[at] == '\n' || buffer[at] == '\r') {
        append(buffer, from, at);
        endLine(true);
        if (buffer[at] == '\r' && at + 1 < length && buffer[at + 1] == '\n') {
          at++;
        }
        from = at + 1;
      }
    }
    append(buffer, from, length);
    afterReturn = length > 0 ? buffer[length - 1] == '\r' : afterReturn;
  }

  private void append(byte[] buffer, int from, int to) {
    if (line.size() + to - from > LogRecord.MAX_BYTES) {
      throw new WalpressException(
          "line " + (count + 1) + " is above the limit of " + (LogRecord.MAX_BYTES >> 20) + " MiB");
    }
    line.put(buffer, from, to - from);
  }

  private void endLine(boolean terminated) {
    int from = 0;
    if (count++ == 0) {
      NOT_LINES.forEach(
          (start, why) -> {
            if (startsWith(HexFormat.of().parseHex(start))) {
              throw new WalpressException("it " + why);
            }
          });
      from = startsWith(UTF8_MARK) ? UTF8_MARK.length : 0;
    }
    if (terminated || line.size() > from) {
      consumer.accept(Arrays.copyOfRange(line.array(), from, line.size()));
    }
    line.clear();
  }

  private boolean startsWith(byte[] start) {
    return line.size() >= start.length
        && Arrays.equals(line.array(), 0, start.length, start, 0, start.length);
  }
}
