package io.walpress.cli;

import io.walpress.archive.ArchiveStatus;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What {@code status} or {@code verify} has found.
 *
 * @param wal null for a log of something else
 */
record HealthReport<P>(
    String topic, boolean healthy, List<P> partitions, @Nullable ArchiveStatus wal) {
  /** Prints a report's partitions for people. */
  interface Text<P> {
    void print(HealthReport<P> report) throws IOException;
  }

  static <P> HealthReport<P> of(
      String topic,
      List<P> partitions,
      Function<P, List<?>> problems,
      @Nullable ArchiveStatus wal) {
    boolean healthy =
        partitions.stream().map(problems).allMatch(List::isEmpty)
            && (wal == null || wal.problems().isEmpty());
    return new HealthReport<>(topic, healthy, partitions, wal);
  }

  /** Returns the exit code. */
  int print(Streams streams, boolean json, Text<P> text) throws IOException {
    if (json) {
      Json.print(streams, this);
    } else {
      text.print(this);
      WalReport.print(wal, streams);
    }
    return healthy ? 0 : 1;
  }
}
