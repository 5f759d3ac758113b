package io.walpress.archive;

import io.walpress.codec.DamagedException;
import io.walpress.seek.PartitionException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/** Compares the WAL that a lineage holds more than once. */
final class Repeats {
  private Repeats() {}

  /** Adds each difference, and each copy that cannot be read, to the problems. */
  static void compare(WalArchive archive, Lineage lineage, Set<String> problems)
      throws IOException {
    List<LsnRange> repeats = new ArrayList<>();
    long end = 0;
    for (LsnRange range :
        lineage.pieces().stream()
            .map(Lineage.Piece::range)
            .sorted(Comparator.comparingLong(LsnRange::start))
            .toList()) {
      repeats.add(new LsnRange(range.start(), Math.min(end, range.end())));
      end = Math.max(end, range.end());
    }
    repeats.removeIf(LsnRange::isEmpty);
    for (LsnRange range : LsnRange.merge(repeats)) {
      try {
        archive.reader().read(lineage, range, (lsn, data, length) -> {});
      } catch (DamagedException | PartitionException e) {
        problems.add(String.valueOf(e.getMessage()));
      }
    }
  }
}
