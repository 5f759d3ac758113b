package io.walpress.health;

import io.walpress.catalog.Mark;
import io.walpress.frame.LogRecord;
import io.walpress.seek.Chunk;
import io.walpress.seek.LogReader;
import io.walpress.seek.ReadMode;
import io.walpress.seek.Scan;
import io.walpress.seek.StoredLog;
import io.walpress.seek.UnreadableException;
import io.walpress.topics.Logs;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.kafka.common.TopicPartition;

/**
 * What came of reading a whole partition. Below the mark only frames count, so that a raw topic
 * that is about to drop its records hides no damage.
 */
public record Verification(
    int partition, long startOffset, long endOffset, long records, long bytes, List<Loss> losses) {

  /** Offsets that cannot be read; {@code endOffset} is past the last. */
  public record Loss(long firstOffset, long endOffset, String message) {}

  /** Reads the partition, and shows the observer each record in order. */
  public static Verification of(Logs logs, TopicPartition partition, Consumer<LogRecord> observer) {
    long budget = LogReader.DEFAULT_BUDGET_BYTES;
    try (LogReader frames =
            new LogReader(logs, ReadMode.FRAMES, budget, InstantSource.system()).decodingAhead();
        LogReader tail = new LogReader(logs)) {
      StoredLog log = frames.log(partition.topic());
      Logs.Range range = log.range(partition.partition());
      Mark mark = log.catalog().mark(partition.partition());
      Reading reading = new Reading(partition, observer, range.start());
      reading.readTo(frames, mark == null ? range.start() : mark.offset());
      reading.readTo(tail, range.end());
      return new Verification(
          partition.partition(),
          range.start(),
          reading.offset,
          reading.records,
          reading.bytes,
          reading.losses);
    }
  }

  private static final class Reading {
    final TopicPartition partition;
    final Consumer<LogRecord> observer;
    final List<Loss> losses = new ArrayList<>();
    long offset;
    long records;
    long bytes;

    Reading(TopicPartition partition, Consumer<LogRecord> observer, long offset) {
      this.partition = partition;
      this.observer = observer;
      this.offset = offset;
    }

    void readTo(LogReader reader, long endOffset) {
      while (offset < endOffset) {
        try (Scan scan = new Scan(reader, partition, offset, endOffset)) {
          for (Chunk chunk = scan.nextChunk(); chunk != null; chunk = scan.nextChunk()) {
            for (LogRecord record : chunk.records()) {
              observer.accept(record);
              records++;
              bytes += record.bytes();
            }
            offset = chunk.nextOffset();
          }
        } catch (UnreadableException e) {
          losses.add(new Loss(e.firstOffset(), e.endOffset(), String.valueOf(e.getMessage())));
          offset = e.endOffset();
        }
      }
    }
  }
}
