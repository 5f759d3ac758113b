package io.walpress.archive;

import io.walpress.codec.WalpressException;
import io.walpress.codec.wal.Lsn;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds the lineage that a user means, or says what the archive has instead. */
public final class Lineages {
  private Lineages() {}

  /** The lineage of that timeline, or of the newest for null. It fails if it has no WAL. */
  public static Lineage withWal(WalArchive archive, @Nullable Integer timeline) {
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
  public static Lineage holding(WalArchive archive, @Nullable Integer timeline, long lsn) {
    Lineage lineage = withWal(archive, timeline);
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
}
