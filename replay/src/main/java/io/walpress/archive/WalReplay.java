package io.walpress.archive;

import io.walpress.catalog.WalExtent;
import io.walpress.codec.WalpressException;
import io.walpress.codec.wal.Lsn;
import io.walpress.codec.wal.WalPage;
import io.walpress.codec.wal.WalRecordInfo;
import io.walpress.codec.wal.WalRecordScanner;
import java.io.IOException;
import java.util.ArrayDeque;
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
    this.lineage = Lineages.holding(archive, timeline, lsn);
    this.scanner =
        new WalRecordScanner(record -> {
          if (record.lsn() >= lsn) {
            found.add(record);
          }
        });
    // Only a page's header tells where its WAL records begin.
    long page = lsn - WalPage.offset(lsn);
    this.nextLsn = lineage.storedUntil(page) >= lsn ? page : lsn;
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
      Lineage latest = Lineages.withWal(archive.refresh(), timeline);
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
