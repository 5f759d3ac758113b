package io.walpress.archive;

import io.walpress.catalog.WalExtent;
import io.walpress.codec.DamagedException;
import io.walpress.codec.wal.Lsn;
import io.walpress.codec.wal.WalRecordScanner;
import io.walpress.seek.PartitionException;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What can be recovered from an archive. LSNs and times are written as PostgreSQL takes them in a
 * recovery target.
 *
 * @param problems each thing that would stop a recovery, in words
 */
public record ArchiveStatus(
    String systemId,
    int segmentBytes,
    List<Timeline> timelines,
    List<Slot> slots,
    List<String> problems) {
  /** How far from either end of a range a commit is looked for. */
  private static final int SEARCH_BYTES = 64 << 20;

  /**
   * A timeline, from where it began.
   *
   * @param parent 0 if it has none, or its history is not here
   */
  public record Timeline(
      int timeline,
      int parent,
      @Nullable String beginLsn,
      List<Range> ranges,
      List<Missing> gaps) {}

  /** WAL without a gap, and the first and last transaction in it if they are near its ends. */
  public record Range(
      String startLsn,
      String endLsn,
      long bytes,
      @Nullable String firstCommit,
      @Nullable String lastCommit) {}

  /** A gap, and whether an ingester was told to skip it. */
  public record Missing(String startLsn, String endLsn, boolean skipped) {}

  /** How far an ingester was behind its server when it last reported. */
  public record Slot(
      String name, int timeline, String flushedLsn, long lagBytes, String reported) {}

  /**
   * Refreshes the archive, and reads only the ends of each range.
   *
   * @param compare whether also to compare all WAL that is stored more than once
   */
  public static ArchiveStatus of(WalArchive archive, boolean compare) throws IOException {
    List<Timeline> timelines = new ArrayList<>();
    Set<String> problems = new LinkedHashSet<>();
    try {
      archive.refresh();
    } catch (PartitionException e) {
      problems.add("the WAL past the mark is not listed: " + e.getMessage());
    }
    for (int timeline : archive.timelines()) {
      Lineage lineage = archive.lineage(timeline);
      if (lineage.history().ancestors().isEmpty() && !timelines.isEmpty()) {
        problems.add("timeline " + timeline + " lacks " + WalFileName.history(timeline));
      }
      timelines.add(describe(archive, lineage, problems));
      if (compare) {
        Repeats.compare(archive, lineage, problems);
      }
    }
    List<Slot> slots =
        archive.entries().slots().stream()
            .map(report ->
                new Slot(
                    report.slot(),
                    report.timeline(),
                    Lsn.format(report.flushedLsn()),
                    Math.max(0, report.serverLsn() - report.flushedLsn()),
                    Instant.ofEpochMilli(report.time()).toString()))
            .toList();
    Identity identity = archive.identity();
    return new ArchiveStatus(
        Long.toUnsignedString(identity.systemId()),
        identity.segmentBytes(),
        timelines,
        slots,
        List.copyOf(problems));
  }

  private static Timeline describe(WalArchive archive, Lineage lineage, Set<String> problems)
      throws IOException {
    History history = lineage.history();
    LsnRange own = new LsnRange(history.beginLsn(), Long.MAX_VALUE);
    List<Range> ranges = new ArrayList<>();
    for (LsnRange stored : lineage.stored()) {
      LsnRange range = stored.within(own);
      if (!range.isEmpty()) {
        String first = null;
        String last = null;
        try {
          first = commitNear(archive, lineage, range, true);
          last = commitNear(archive, lineage, range, false);
        } catch (DamagedException | PartitionException e) {
          problems.add(String.valueOf(e.getMessage()));
        }
        ranges.add(
            new Range(
                Lsn.format(range.start()),
                Lsn.format(range.end()),
                range.end() - range.start(),
                first,
                last));
      }
    }
    List<Missing> gaps = new ArrayList<>();
    for (LsnRange missing : lineage.gaps()) {
      LsnRange gap = missing.within(own);
      if (!gap.isEmpty()) {
        boolean skipped =
            archive.entries().skips().stream()
                .anyMatch(skip -> !skip.range().within(gap).isEmpty());
        gaps.add(new Missing(Lsn.format(gap.start()), Lsn.format(gap.end()), skipped));
        problems.add(
            "timeline %d has a gap from %s%s"
                .formatted(lineage.timeline(), gap, skipped ? ", skipped by ingest" : ""));
      }
    }
    boolean first = history.ancestors().isEmpty();
    return new Timeline(
        lineage.timeline(),
        first ? 0 : history.ancestors().get(history.ancestors().size() - 1).timeline(),
        first ? null : Lsn.format(history.beginLsn()),
        ranges,
        gaps);
  }

  /** The time of the range's first or last transaction, from a window that doubles. */
  private static @Nullable String commitNear(
      WalArchive archive, Lineage lineage, LsnRange range, boolean atStart) throws IOException {
    for (long bytes = WalExtent.STEP_BYTES; ; bytes *= 4) {
      LsnRange window =
          range.within(
              atStart
                  ? new LsnRange(range.start(), range.start() + bytes)
                  : new LsnRange(range.end() - bytes, range.end()));
      Instant[] time = new Instant[1];
      WalRecordScanner scanner =
          new WalRecordScanner(record -> {
            if (record.transactionEnd() != null && (time[0] == null || !atStart)) {
              time[0] = record.transactionEnd();
            }
          });
      archive
          .reader()
          .read(lineage, window, (lsn, data, length) -> scanner.feed(lsn, data, 0, length));
      if (time[0] != null || window.equals(range) || bytes >= SEARCH_BYTES) {
        return time[0] == null ? null : time[0].toString();
      }
    }
  }
}
