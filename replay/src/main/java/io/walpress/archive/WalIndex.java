package io.walpress.archive;

import io.walpress.catalog.Catalog;
import io.walpress.catalog.Mark;
import io.walpress.catalog.WalExtent;
import io.walpress.catalog.WalExtents;
import io.walpress.frame.LogRecord;
import io.walpress.seek.Chunk;
import io.walpress.seek.LogReader;
import io.walpress.seek.Scan;
import io.walpress.seek.StoredLog;
import io.walpress.topics.Logs;
import io.walpress.topics.UnavailableException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;

/**
 * Which offsets hold which WAL: the catalog's extents up to the mark, and past it what a scan of
 * the log has found. For one thread at a time.
 */
final class WalIndex {
  private final LogReader reader;
  private final StoredLog log;
  private final TopicPartition partition;
  private final List<WalExtent> closed = new ArrayList<>();
  private WalExtents tail = new WalExtents(List.of());
  private long nextOffset;

  WalIndex(LogReader reader, TopicPartition partition) {
    this.reader = reader;
    this.log = reader.log(partition.topic());
    this.partition = partition;
  }

  /** The index accounts for every offset below this one. */
  long nextOffset() {
    return nextOffset;
  }

  /** Moves up to the mark of the catalog as last refreshed, if that is ahead. */
  void catchUpWithMark() {
    Catalog catalog = log.catalog();
    Mark mark = catalog.mark(partition.partition());
    if (mark != null && mark.offset() > nextOffset) {
      closed.clear();
      closed.addAll(catalog.table().values(WalExtent.KIND, partition.partition()));
      tail = new WalExtents(mark.openExtents());
      nextOffset = mark.offset();
    }
  }

  /** Takes in all that was acknowledged when the call began, and refreshes the catalog. */
  void catchUpWithLog() {
    long highWatermark = reader.logs().highWatermark(partition);
    Logs.Range range = log.range(partition.partition());
    if (range.end() < highWatermark) {
      throw new UnavailableException(
          "an open transaction in "
              + partition.topic()
              + " hides what follows offset "
              + range.end(),
          null);
    }
    if (range.end() < nextOffset) {
      // A broker without replicas has lost its last writes.
      closed.clear();
      tail = new WalExtents(List.of());
      nextOffset = 0;
    }
    catchUpWithMark();
    nextOffset = Math.max(nextOffset, range.start());
    if (nextOffset < range.end()) {
      try (Scan scan = new Scan(reader, partition, nextOffset, range.end())) {
        for (Chunk chunk; (chunk = scan.nextChunk()) != null; ) {
          chunk.records().forEach(tail::add);
          nextOffset = chunk.nextOffset();
        }
      }
    }
  }

  /** Takes a record that the caller has just written, unless unseen ones lie before it. */
  boolean add(LogRecord record) {
    if (record.offset() < nextOffset) {
      throw new UnavailableException(
          "Kafka has lost records of "
              + partition.topic()
              + " that it had acknowledged, from offset "
              + record.offset(),
          null);
    }
    if (record.offset() > nextOffset) {
      return false;
    }
    tail.add(record);
    nextOffset++;
    return true;
  }

  /** All that is not trimmed. Extents may overlap and repeat. */
  List<WalExtent> extents() {
    closed.addAll(tail.takeClosed());
    long startOffset = log.catalog().trim(partition.partition()).startOffset();
    return Stream.concat(closed.stream(), tail.open().stream())
        .map(extent -> extent.from(startOffset))
        .filter(extent -> extent.startLsn() < extent.endLsn())
        .toList();
  }
}
