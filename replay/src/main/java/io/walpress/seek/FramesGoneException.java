package io.walpress.seek;

import org.apache.kafka.common.TopicPartition;

/**
 * The frames that a reader of {@link ReadMode#LASTING_FRAMES} had just read were trimmed, or Kafka
 * has lost them. Other readers search again, since they rely on nothing behind them.
 */
public final class FramesGoneException extends PartitionException {
  private static final long serialVersionUID = 1;

  FramesGoneException(TopicPartition partition, long position) {
    super(partition, "the frames before position " + position + " are gone", null);
  }
}
