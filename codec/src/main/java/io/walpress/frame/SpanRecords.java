package io.walpress.frame;

import java.util.List;

/** Turns a span's frames into records, in order and from its head. For one thread at a time. */
interface SpanRecords extends AutoCloseable {
  /** Adds the records of the span's next frame from {@code fromOffset} on. */
  void decode(Frame frame, long fromOffset, List<LogRecord> out);

  long memoryBytes();

  @Override
  void close();
}
