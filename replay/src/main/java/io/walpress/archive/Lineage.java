package io.walpress.archive;

import io.walpress.catalog.WalExtent;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.ToLongFunction;

/**
 * The stored WAL along one timeline's history: its own runs, and those of every other timeline
 * below the point where the two part. Immutable.
 */
public final class Lineage {
  /** The part of an extent that belongs to the lineage. */
  record Piece(WalExtent extent, LsnRange range) {}

  private final History history;
  private final Map<Integer, Long> sharedUntil;
  private final List<Piece> pieces = new ArrayList<>();
  private final List<LsnRange> stored;
  private final List<LsnRange> own;
  private final long knownEnd;
  private final long skippedEnd;

  Lineage(
      History history,
      IntFunction<History> histories,
      List<WalExtent> extents,
      List<ArchiveCatalog.Skip> skips) {
    this.history = history;
    this.sharedUntil = new HashMap<>();
    ToLongFunction<Integer> shared =
        timeline ->
            sharedUntil.computeIfAbsent(
                timeline, other -> history.sharedUntil(histories.apply(other)));
    long known = 0;
    for (WalExtent extent : extents) {
      long end = Math.min(extent.endLsn(), shared.applyAsLong(extent.timeline()));
      known = Math.max(known, end);
      if (extent.startLsn() < end) {
        pieces.add(new Piece(extent, new LsnRange(extent.startLsn(), end)));
      }
    }
    long skipped = 0;
    for (ArchiveCatalog.Skip skip : skips) {
      skipped =
          Math.max(skipped, Math.min(skip.range().end(), shared.applyAsLong(skip.timeline())));
    }
    this.skippedEnd = skipped;
    this.knownEnd = Math.max(known, skipped);
    this.stored = LsnRange.merge(pieces.stream().map(Piece::range).toList());
    this.own =
        LsnRange.merge(
            pieces.stream()
                .filter(piece -> piece.extent().timeline() == timeline())
                .map(Piece::range)
                .toList());
  }

  public int timeline() {
    return history.timeline();
  }

  public History history() {
    return history;
  }

  /** What can be read, in order. */
  public List<LsnRange> stored() {
    return stored;
  }

  /** What is stored under this timeline's own number. */
  public List<LsnRange> own() {
    return own;
  }

  /** One past the last stored byte, or 0. */
  public long endLsn() {
    return stored.isEmpty() ? 0 : stored.get(stored.size() - 1).end();
  }

  /**
   * How far the lineage is known to have gone: a descendant or a skip may show more than is here.
   */
  public long knownEnd() {
    return knownEnd;
  }

  /** Where streaming has to go on, or 0 if nothing is stored. */
  public long resumeLsn() {
    return Math.max(endLsn(), skippedEnd);
  }

  /** The first LSN at or after that one which is not stored. */
  public long storedUntil(long lsn) {
    for (LsnRange range : stored) {
      if (range.start() <= lsn && lsn < range.end()) {
        return range.end();
      }
    }
    return lsn;
  }

  /** What is missing between the first stored byte and {@link #knownEnd}. */
  public List<LsnRange> gaps() {
    return stored.isEmpty()
        ? List.of()
        : new LsnRange(stored.get(0).start(), knownEnd).without(stored);
  }

  /** The LSN below which runs of that timeline belong to this lineage. */
  long sharedUntil(int timeline) {
    return sharedUntil.getOrDefault(timeline, 0L);
  }

  List<Piece> pieces() {
    return pieces;
  }
}
