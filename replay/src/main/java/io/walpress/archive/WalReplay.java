package io.walpress.archive;

import io.walpress.catalog.WalExtent;
import io.walpress.codec.WalpressException;
import io.walpress.codec.wal.Lsn;
import io.walpress.codec.wal.WalPage;
import io.walpress.codec.wal.WalRecordInfo;
import io.walpress.codec.wal.WalRecordScanner;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The WAL records along a timeline's history, from an LSN on. For one thread at a time. */
public final class WalReplay {
  private static final int STEP_BYTES = WalExtent.STEP_BYTES;

  private final WalArchive archive;
  private final @Nullable Integer timeline;
  private final ArrayDeque<WalRecordInfo> found = new ArrayDeque<>();
  private final WalRecordScanner scanner;
  private Lineage lineage;
  private long nextLsn;

  /**
   * Begins with the first WAL record at or after {@code lsn}, in an archive that has been
   * refreshed.
   *
   * @param timeline null for the newest, also when a newer one appears
   */
  public WalReplay(WalArchive archive, @Nullable Integer timeline, long lsn) {
    this.archive = archive;
    this.timeline = timeline;
    this.lineage = lineageHolding(archive, timeline, lsn);
    this.scanner =
        new WalRecordScanner(
            record -> {
              if (record.lsn() >= lsn) {
                found.add(record);
              }
            });
    // Only a page's header tells where its WAL records begin.
    long page = lsn - WalPage.offset(lsn);
    this.nextLsn = lineage.storedUntil(page) >= lsn ? page : lsn;
  }

  /** The lineage of that timeline, or of the newest for null. It fails if it has no WAL. */
  public static Lineage lineage(WalArchive archive, @Nullable Integer timeline) {
    archive.identity();
    if (timeline != null && !archive.timelines().contains(timeline)) {
      throw new WalpressException(
          "%s has no timeline %d; it has %s"
              .formatted(archive.topic(), timeline, archive.timelines()));
    }
    Lineage lineage = archive.lineage(timeline == null ? archive.newestTimeline() : timeline);
    if (lineage.stored().isEmpty()) {
      throw new WalpressException(
          archive.topic() + " has no WAL of timeline " + lineage.timeline());
    }
    return lineage;
  }

  /** The same, and it fails unless the lineage holds that LSN or ends there. */
  public static Lineage lineageHolding(WalArchive archive, @Nullable Integer timeline, long lsn) {
    Lineage lineage = lineage(archive, timeline);
    if (lineage.storedUntil(lsn) == lsn && lsn != lineage.endLsn()) {
      throw new WalpressException(
          "%s is outside the WAL in %s, which holds %s along timeline %d"
              .formatted(
                  Lsn.format(lsn),
                  archive.topic(),
                  lineage.stored().stream()
                      .map(LsnRange::toString)
                      .collect(Collectors.joining(" and ")),
                  lineage.timeline()));
    }
    return lineage;
  }

  /** The next WAL record, or null at the end of what was there at the last refresh. */
  public @Nullable WalRecordInfo next() throws IOException {
    while (found.isEmpty()) {
      long end = Math.min(lineage.storedUntil(nextLsn), (nextLsn / STEP_BYTES + 1) * STEP_BYTES);
      if (end == nextLsn) {
        if (lineage.knownEnd() > nextLsn) {
          throw new WalpressException(
              "%s has a gap at %s on timeline %d"
                  .formatted(
                      archive.topic(), Lsn.format(nextLsn), lineage.history().timelineAt(nextLsn)));
        }
        return null;
      }
      archive
          .reader()
          .read(
              lineage,
              new LsnRange(nextLsn, end),
              (lsn, data, length) -> scanner.feed(lsn, data, 0, length));
      nextLsn = end;
    }
    return found.remove();
  }

  /** Looks for WAL that has arrived since. */
  public void refresh() {
    if (archive.isStale()) {
      Lineage latest = lineage(archive.refresh(), timeline);
      long shared = latest.history().sharedUntil(lineage.history());
      if (shared < nextLsn) {
        throw new WalpressException(
            "timeline %d left timeline %d at %s, and replay is past that; name the one to follow"
                .formatted(latest.timeline(), lineage.timeline(), Lsn.format(shared)));
      }
      lineage = latest;
    }
  }
}
