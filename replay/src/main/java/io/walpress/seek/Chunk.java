package io.walpress.seek;

import io.walpress.frame.Frame;
import io.walpress.frame.LogRecord;
import java.util.List;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * The next records of a partition. There may be none, where only holes were passed.
 *
 * @param nextOffset where the reader stands after them
 * @param frame the frame that they came from, or null for the raw topic
 * @param head that frame's span's first frame
 */
public record Chunk(
    TopicPartition partition,
    List<LogRecord> records,
    long nextOffset,
    @Nullable Frame frame,
    @Nullable Frame head) {}
