package io.walpress.cli;

import static java.util.Objects.requireNonNullElse;

import io.walpress.archive.ArchiveStatus;
import io.walpress.archive.WalArchive;
import io.walpress.options.ByteSize;
import io.walpress.topics.Logs;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The part of {@code status} and {@code verify} that is about PostgreSQL's WAL. */
final class WalReport {
  private WalReport() {}

  /** Null for a log of something else. */
  static @Nullable ArchiveStatus of(Logs logs, String topic, boolean verify) throws IOException {
    try (WalArchive archive = new WalArchive(logs, topic)) {
      return logs.describe(topic) != null && archive.refreshCatalog().isBound()
          ? ArchiveStatus.of(archive, verify)
          : null;
    }
  }

  static void print(@Nullable ArchiveStatus status, Streams streams) throws IOException {
    if (status == null) {
      return;
    }
    streams.println(
        "\nWAL of cluster %s, in segments of %s"
            .formatted(status.systemId(), ByteSize.format(status.segmentBytes())));
    for (ArchiveStatus.Timeline timeline : status.timelines()) {
      String origin =
          timeline.parent() == 0
              ? ""
              : ", which left %d at %s".formatted(timeline.parent(), timeline.beginLsn());
      streams.println("timeline " + timeline.timeline() + origin);
      for (ArchiveStatus.Range range : timeline.ranges()) {
        streams.println(
            "  %s to %s (%s), commits from %s to %s"
                .formatted(
                    range.startLsn(),
                    range.endLsn(),
                    ByteSize.format(range.bytes()),
                    requireNonNullElse(range.firstCommit(), "?"),
                    requireNonNullElse(range.lastCommit(), "?")));
      }
    }
    for (ArchiveStatus.Slot slot : status.slots()) {
      streams.println(
          "slot %s: at %s, %s behind its server, as of %s"
              .formatted(
                  slot.name(),
                  slot.flushedLsn(),
                  ByteSize.format(slot.lagBytes()),
                  slot.reported()));
    }
    for (String problem : status.problems()) {
      streams.println("problem: " + problem);
    }
  }
}
