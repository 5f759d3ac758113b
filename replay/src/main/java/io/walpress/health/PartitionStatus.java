package io.walpress.health;

import io.walpress.catalog.Catalog;
import io.walpress.catalog.Gap;
import io.walpress.catalog.Mark;
import io.walpress.frame.Frame;
import io.walpress.seek.StoredLog;
import io.walpress.topics.Logs;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * What can be said of a partition without decoding it.
 *
 * @param mark null if it has never been compressed
 * @param rawStartOffset where the raw topic's records begin
 * @param deletesRaw whether the job deletes them behind the mark
 * @param totals what has been compressed since the beginning, trimmed or not
 * @param problems in words: gaps, missing frames, and why compression has stopped
 */
public record PartitionStatus(
    int partition,
    long startOffset,
    long endOffset,
    @Nullable Long mark,
    long lagRecords,
    long rawStartOffset,
    boolean deletesRaw,
    Mark.Totals totals,
    List<Gap> gaps,
    List<String> problems) {

  public static PartitionStatus of(Logs logs, StoredLog log, int partition) {
    Logs.Range raw = logs.range(new TopicPartition(log.topic(), partition));
    Logs.Range range = log.range(partition);
    Catalog catalog = log.catalog();
    Mark mark = catalog.mark(partition);
    List<Gap> gaps = catalog.gaps(partition);
    List<String> problems = new ArrayList<>();
    for (Gap gap : gaps) {
      problems.add(
          "offsets %d to %d expired before they were compressed"
              .formatted(gap.first(), gap.end() - 1));
    }
    if (catalog.problem(partition) != null) {
      problems.add("compression has stopped: " + catalog.problem(partition));
    }
    if (mark != null) {
      if (log.isRawTopic(mark.topicId()) && raw.start() > mark.offset()) {
        problems.add(
            "the raw topic has dropped offsets %d to %d, which the mark has not passed"
                .formatted(mark.offset(), raw.start() - 1));
      }
      long start = range.start();
      for (Gap gap : gaps) {
        start = gap.first() <= start ? gap.end() : start;
      }
      if (start < mark.offset() && firstStoredOffset(log, partition) > start) {
        problems.add("the frames for offset " + start + " and after it are missing");
      }
    }
    return new PartitionStatus(
        partition,
        range.start(),
        range.end(),
        mark == null ? null : mark.offset(),
        range.end() - (mark == null ? range.start() : mark.offset()),
        raw.start(),
        log.ownsRawTopic(),
        mark == null ? Mark.Totals.NONE : mark.totals(),
        gaps,
        problems);
  }

  /** Where the oldest span's offsets begin. Kafka removes from the front, so loss shows there. */
  private static long firstStoredOffset(StoredLog log, int partition) {
    Frame head = log.frames(partition).firstHead();
    return head == null ? Long.MAX_VALUE : head.header().firstOffset();
  }
}
