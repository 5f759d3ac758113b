package io.walpress.job;

import io.walpress.codec.text.EventSamples;
import io.walpress.frame.LogRecord;
import java.util.ArrayList;
import java.util.List;

/** Made-up events as records. */
public final class TestEvents {
  private TestEvents() {}

  /** The next events, to at least that size. Their offsets count up, and Kafka stamps them. */
  public static List<LogRecord> next(EventSamples events, long firstOffset, int bytes) {
    List<LogRecord> records = new ArrayList<>();
    for (long left = bytes; left > 0; ) {
      EventSamples.Event event = events.next();
      LogRecord record =
          new LogRecord(
              firstOffset + records.size(),
              -1,
              LogRecord.TimeType.CREATE,
              event.key(),
              event.headers(),
              event.value());
      records.add(record);
      left -= record.bytes();
    }
    return records;
  }
}
