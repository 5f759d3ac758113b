package io.walpress.seek;

import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Offsets within the log are damaged or missing. To go on without them, seek to {@link #endOffset}.
 */
public final class UnreadableException extends PartitionException {
  private static final long serialVersionUID = 1;

  private final long firstOffset;
  private final long endOffset;

  UnreadableException(
      TopicPartition partition, long first, long end, String why, @Nullable Throwable cause) {
    super(partition, "offsets " + first + " to " + (end - 1) + " cannot be read: " + why, cause);
    this.firstOffset = first;
    this.endOffset = end;
  }

  /** The first offset that cannot be read. */
  public long firstOffset() {
    return firstOffset;
  }

  /** One past the last. */
  public long endOffset() {
    return endOffset;
  }
}
