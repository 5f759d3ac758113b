package io.walpress.seek;

import org.apache.kafka.common.TopicPartition;

/** The offset is before the log's start or past its end. Nothing is lost. */
public final class OutsideLogException extends PartitionException {
  private static final long serialVersionUID = 1;

  private final long offset;

  public OutsideLogException(TopicPartition partition, long offset, long start, long end) {
    super(
        partition,
        "offset %d is outside the log, which %s"
            .formatted(
                offset,
                start < end
                    ? "holds offsets " + start + " to " + (end - 1)
                    : "is empty and goes on at " + end),
        null);
    this.offset = offset;
  }

  public long offset() {
    return offset;
  }
}
