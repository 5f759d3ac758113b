package io.walpress.cli;

import io.walpress.frame.LogRecord;
import java.io.IOException;
import org.apache.kafka.common.TopicPartition;

/** Where {@code replay} puts records. */
interface RecordOutput extends AutoCloseable {
  void write(TopicPartition partition, LogRecord record) throws IOException;

  /** Passes on all that was written, and fails if any of it could not be. */
  void flush() throws IOException;

  /** Passes on what came before a failure, too. */
  @Override
  default void close() throws IOException {
    flush();
  }
}
