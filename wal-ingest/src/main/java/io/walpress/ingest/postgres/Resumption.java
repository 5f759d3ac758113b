package io.walpress.ingest.postgres;

import io.walpress.archive.ArchiveCatalog;
import io.walpress.archive.Lineage;
import io.walpress.archive.LsnRange;
import io.walpress.codec.wal.WalAddress;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where each attempt of an ingester begins to stream. That is always the start of a segment, so
 * that some WAL is compared before any is written, and each timeline's files are stored whole.
 */
final class Resumption {
  /** The end of the last timeline that has been streamed to its end. */
  private long switchLsn;

  private @Nullable LsnRange tryingGap;
  private @Nullable LsnRange refusedGap;

  /** The earliest of the slot's position, the archive's end, and a last gap that may be mended. */
  WalAddress start(Server server, long slotLsn, Lineage lineage, List<ArchiveCatalog.Skip> skips) {
    long lsn = Math.min(Math.max(switchLsn, slotLsn), server.flushedLsn());
    if (lineage.resumeLsn() > 0) {
      lsn = Math.min(lsn, lineage.resumeLsn());
    }
    tryingGap = null;
    List<LsnRange> gaps = lineage.gaps();
    if (!gaps.isEmpty()) {
      LsnRange gap = gaps.getLast();
      if (gap.start() < lsn
          && !gap.equals(refusedGap)
          && skips.stream().allMatch(skip -> skip.range().within(gap).isEmpty())) {
        tryingGap = gap;
        lsn = gap.start();
      }
    }
    long start = server.identity().segmentStart(lsn);
    boolean switched = server.identity().segmentStart(switchLsn) == start;
    return new WalAddress(lineage.history().timelineAt(switched ? switchLsn : start), start);
  }

  void finishedTimelineAt(long lsn) {
    switchLsn = lsn;
  }

  /** The server has refused the last start. True if that was only a try at a gap. */
  boolean giveUpGap() {
    if (tryingGap == null) {
      return false;
    }
    refusedGap = tryingGap;
    tryingGap = null;
    return true;
  }
}
