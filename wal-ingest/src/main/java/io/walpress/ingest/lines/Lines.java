package io.walpress.ingest.lines;

import io.walpress.codec.WalpressException;
import io.walpress.frame.LogRecord;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * Cuts a stream into lines as they arrive, without decoding them. LF, CRLF and CR each end a line
 * and are no part of it, and nor is a UTF-8 byte order mark.
 */
public final class Lines {
  private static final byte[] UTF8_MARK = HexFormat.of().parseHex("efbbbf");

  /** How files begin whose bytes would make nonsense as lines, as patterns over hex digits. */
  private static final Map<String, String> NOT_LINES =
      Map.of(
          "fffe|feff", "is UTF-16; save it as UTF-8",
          "1f8b", "is compressed; pipe it through zcat",
          "28b52ffd", "is compressed; pipe it through zstdcat",
          "fd377a585a00", "is compressed; pipe it through xzcat",
          "425a683.314159265359", "is compressed; pipe it through bzcat",
          "04224d18", "is compressed; pipe it through lz4cat",
          "504b0304", "is compressed; pipe it through unzip -p",
          "57504601fe", "is compressed; pipe it through walpress decompress");

  private static final int LONGEST_START_BYTES = 10;

  private final Consumer<byte[]> consumer;

  /** The line so far. One growing array would need twice the limit just to reach it. */
  private final List<byte[]> pieces = new ArrayList<>();

  private int lineBytes;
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
    if (lines.lineBytes > 0) {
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
    if (lineBytes + to - from > LogRecord.MAX_BYTES) {
      throw new WalpressException(
          "line " + (count + 1) + " is above the limit of " + (LogRecord.MAX_BYTES >> 20) + " MiB");
    }
    pieces.add(Arrays.copyOfRange(buffer, from, to));
    lineBytes += to - from;
  }

  private void endLine(boolean terminated) {
    byte[] line = count++ == 0 ? checkStart(take()) : take();
    if (terminated || line.length > 0) {
      consumer.accept(line);
    }
  }

  private byte[] take() {
    ByteBuffer line = ByteBuffer.allocate(lineBytes);
    pieces.forEach(line::put);
    pieces.clear();
    lineBytes = 0;
    return line.array();
  }

  /** Returns the first line without a byte order mark. */
  private static byte[] checkStart(byte[] line) {
    String hex = HexFormat.of().formatHex(line, 0, Math.min(line.length, LONGEST_START_BYTES));
    NOT_LINES.forEach((start, why) -> {
      if (Pattern.compile(start).matcher(hex).lookingAt()) {
        throw new WalpressException("it " + why);
      }
    });
    return startsWith(line, UTF8_MARK)
        ? Arrays.copyOfRange(line, UTF8_MARK.length, line.length)
        : line;
  }

  private static boolean startsWith(byte[] line, byte[] start) {
    return line.length >= start.length
        && Arrays.equals(line, 0, start.length, start, 0, start.length);
  }
}
