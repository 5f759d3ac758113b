package io.walpress.keeper;

import io.walpress.catalog.Mark;
import java.time.Duration;
import org.apache.kafka.common.TopicPartition;

/** A partition whose frames a keeper is reading back. */
final class KeptPartition {
  /** Each rewind that does not help doubles the wait for the next, up to this many times. */
  private static final int MAX_DOUBLINGS = 8;

  final TopicPartition name;
  final int frameLimitBytes;
  Progress progress;

  /** Whether its compression has been started. */
  boolean started;

  /** The raw records below this are known to be deleted. */
  long deletedOffset;

  private long movedTime;
  private int rewinds;

  KeptPartition(TopicPartition name, Mark mark, int frameLimitBytes, long now) {
    this.name = name;
    this.frameLimitBytes = frameLimitBytes;
    this.progress = new Progress(mark);
    this.deletedOffset = mark.origin();
    this.movedTime = now;
  }

  /** The last mark that was published. */
  Mark mark() {
    return progress.from();
  }

  void published(Mark mark, long now) {
    progress = new Progress(mark);
    movedTime = now;
    rewinds = 0;
  }

  boolean isDueForRewind(long now, Duration patience) {
    return now - movedTime >= patience.toMillis() << Math.min(rewinds, MAX_DOUBLINGS);
  }

  void rewound(long now) {
    movedTime = now;
    rewinds++;
  }

  /** Whether compressing again from the mark has yet to move it. */
  boolean isStuck() {
    return rewinds > 0;
  }
}
