package io.walpress.benchmarks;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.walpress.codec.wal.SegmentHeader;
import io.walpress.codec.wal.WalAddress;
import io.walpress.frame.LogRecord;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Datasets as the records that their producers would send. */
final class Records {
  private static final int RUN_BYTES = 256 << 10;
  private static final Pattern ROW_ID = Pattern.compile("\"id\":(?:\"[^\"]*\"|\\d+)");
  private static final Pattern TIME = Pattern.compile("\"ts_ms\":(\\d{13})");

  /** Either of the two below. */
  interface Kind {
    List<LogRecord> of(List<Dataset> datasets) throws IOException;
  }

  private Records() {}

  /** Runs of WAL, as long as ingest makes them of a backlog. */
  static List<LogRecord> ofWal(List<Dataset> datasets) throws IOException {
    List<LogRecord> records = new ArrayList<>();
    for (Dataset dataset : datasets) {
      for (byte[] segment : dataset.read()) {
        SegmentHeader header = Objects.requireNonNull(SegmentHeader.of(segment, 0, segment.length));
        for (int at = 0; at < segment.length; at += RUN_BYTES) {
          byte[] key = new WalAddress(header.timeline(), header.startLsn() + at).toKey();
          records.add(record(-1, key, Arrays.copyOfRange(segment, at, at + RUN_BYTES)));
        }
      }
    }
    return records;
  }

  /** A record a line. Change events are keyed by their row's id, and stamped with their time. */
  static List<LogRecord> ofEvents(List<Dataset> datasets) throws IOException {
    List<LogRecord> records = new ArrayList<>();
    for (Dataset dataset : datasets) {
      for (byte[] file : dataset.read()) {
        for (String line : new String(file, ISO_8859_1).lines().toList()) {
          Matcher id = ROW_ID.matcher(line);
          Matcher time = TIME.matcher(line);
          records.add(
              record(
                  time.find() ? Long.parseLong(time.group(1)) : -1,
                  id.find() ? ("{" + id.group() + "}").getBytes(ISO_8859_1) : null,
                  line.getBytes(ISO_8859_1)));
        }
      }
    }
    return records;
  }

  static long bytes(List<LogRecord> records) {
    return records.stream().mapToLong(LogRecord::bytes).sum();
  }

  static LogRecord record(long time, byte @Nullable [] key, byte[] value) {
    return new LogRecord(0, time, LogRecord.TimeType.CREATE, key, List.of(), value);
  }
}
