package io.walpress.seek;

import io.walpress.codec.WalpressException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** One partition cannot be read from where its reader stands. The others can. */
public class PartitionException extends WalpressException {
  private static final long serialVersionUID = 1;

  private final TopicPartition partition;

  public PartitionException(TopicPartition partition, String message, @Nullable Throwable cause) {
    super(partition + ": " + message, cause);
    this.partition = partition;
  }

  /** The partition, of the raw topic. */
  public TopicPartition partition() {
    return partition;
  }
}
