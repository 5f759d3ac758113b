package io.walpress.compress;

import io.walpress.catalog.Mark;
import io.walpress.frame.Dictionary;
import io.walpress.frame.LogRecord;
import java.util.List;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** What the compressor is told, in order. */
public sealed interface Input {
  /**
   * The partition's records will now come from the mark on. What is pending is dropped.
   *
   * @param frameLimitBytes the largest frame that its compressed topic takes
   */
  record Start(TopicPartition partition, Mark mark, int frameLimitBytes) implements Input {}

  /** The partition's next records. Offsets below {@code nextOffset} without one are holes. */
  record Records(TopicPartition partition, List<LogRecord> records, long nextOffset)
      implements Input {}

  /**
   * The raw topic no longer holds the partition's offsets from here to just below this one.
   *
   * @param maxTime the highest timestamp that another writer has stored of them, or -1
   */
  record Expired(TopicPartition partition, long nextOffset, long maxTime) implements Input {}

  /** The topic's spans are to start from this dictionary, or from none. */
  record UseDictionary(String topic, @Nullable Dictionary dictionary) implements Input {}
}
