package io.walpress.cli;

import io.walpress.frame.LogRecord;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.kafka.common.TopicPartition;

/** Each value and a newline. A null value is an empty line. */
final class ValueOutput implements RecordOutput {
  private final OutputStream out;

  ValueOutput(OutputStream out) {
    this.out = new BufferedOutputStream(out, 64 << 10);
  }

  @Override
  public void write(TopicPartition partition, LogRecord record) throws IOException {
    if (record.value() != null) {
      out.write(record.value());
    }
    out.write('\n');
  }

  @Override
  public void flush() throws IOException {
    out.flush();
  }
}
