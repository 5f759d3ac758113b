package io.walpress.keeper;

import io.walpress.catalog.Catalog;
import io.walpress.catalog.Mark;
import io.walpress.frame.LogRecord;
import io.walpress.seek.LogReader;
import io.walpress.seek.OutsideLogException;
import io.walpress.seek.Scan;
import io.walpress.seek.StoredLog;
import io.walpress.seek.UnreadableException;
import io.walpress.topics.Logs;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds out whether Kafka has lost a partition's last raw records below its mark while no job was
 * looking. For one thread at a time.
 */
final class Seam {
  private static final Logger LOG = LoggerFactory.getLogger(Seam.class);

  /** Stands for a record, which may be too large to hold twice. */
  private record Witness(long offset, int hash) {
    static Witness of(LogRecord record) {
      return new Witness(record.offset(), record.hashCode());
    }
  }

  private final LogReader frames;
  private final Logs logs;
  private final StoredLog log;
  private final TopicPartition partition;
  private final Mark mark;

  /** Takes a reader of frames alone, which is reading no partition. */
  Seam(LogReader frames, TopicPartition partition, Mark mark) {
    this.frames = frames;
    this.logs = frames.logs();
    this.log = frames.log(partition.topic());
    this.partition = partition;
    this.mark = mark;
  }

  /** If it has grown again since, its last record below the mark is not the one in the frames. */
  boolean rawHasShrunk() {
    Logs.Range raw = logs.range(partition);
    if (raw.end() < mark.offset()) {
      return true;
    }
    Witness witness = lastRaw(Math.max(raw.start(), mark.origin()), mark.offset());
    if (witness == null) {
      return false;
    }
    Long reused = log.catalog().refresh().table().get(Catalog.REUSED, partition.partition());
    return (reused == null || witness.offset() >= reused) && framesContradict(witness);
  }

  private boolean framesContradict(Witness witness) {
    try (Scan scan = new Scan(frames, partition, witness.offset(), witness.offset() + 1)) {
      LogRecord stored = scan.next();
      // A user's topic may be compacted, and a new leader may have what the last had dropped.
      return stored == null ? log.ownsRawTopic() : !Witness.of(stored).equals(witness);
    } catch (OutsideLogException trimmed) {
      return false;
    } catch (UnreadableException e) {
      LOG.error("{}; see 'Frames are lost' in docs/operations.md", e.getMessage());
      return false;
    }
  }

  /** Looks ever further back, since transactions and compaction leave offsets without a record. */
  private @Nullable Witness lastRaw(long floor, long end) {
    Witness last = null;
    for (long to = end; last == null && to > floor; ) {
      long from = Math.max(floor, to - 2 * (end - to) - 1);
      for (long offset = from; offset < to; ) {
        Logs.Slice slice = logs.read(partition, offset);
        if (slice.outOfRange()) {
          return null;
        }
        for (LogRecord record : slice.records()) {
          last = record.offset() < to ? Witness.of(record) : last;
        }
        offset = slice.next();
      }
      to = from;
    }
    return last;
  }
}
