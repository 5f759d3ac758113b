package io.walpress.archive;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.walpress.catalog.Gap;
import io.walpress.codec.WalpressException;
import java.util.NavigableSet;
import org.jspecify.annotations.Nullable;

/**
 * Decides what recovery gets for a file name. PostgreSQL ends recovery at a file that is absent and
 * at the zeros of a padded one, so either needs proof that the archive has nothing later. Whatever
 * cannot be proven is an exception. For one thread at a time.
 */
public final class Restorer {
  private final WalArchive archive;

  public Restorer(WalArchive archive) {
    this.archive = archive;
  }

  /** A history or backup file, or null if it is proven absent. */
  public byte @Nullable [] smallFile(WalFileName name) {
    archive.refreshCatalog().identity();
    String text = storedText(name);
    if (text == null && name.kind() == WalFileName.Kind.HISTORY) {
      NavigableSet<Integer> timelines = archive.refresh().timelines();
      text = storedText(name);
      // An archive that began on a later timeline has no need of that one's history.
      if (text == null
          && timelines.contains(name.timeline())
          && timelines.first() < name.timeline()) {
        throw new WalpressException(
            "%s has WAL of timeline %d but lacks %s; store it with 'walpress ingest wal'"
                .formatted(archive.topic(), name.timeline(), name));
      }
    }
    return text == null ? null : text.getBytes(ISO_8859_1);
  }

  private @Nullable String storedText(WalFileName name) {
    if (name.kind() != WalFileName.Kind.HISTORY) {
      return archive.entries().file(name);
    }
    History history = archive.histories().get(name.timeline());
    return history == null ? null : history.text();
  }

  /** A complete segment, or the open one; or null if it is proven absent. */
  public @Nullable Segment segment(WalFileName name) {
    Identity identity = (archive.isBound() ? archive : archive.refreshCatalog()).identity();
    LsnRange range = name.range(identity.segmentBytes());
    // A complete segment stays as it is, so only the others need the latest news.
    Lineage lineage = archive.lineage(name.timeline());
    if (lineage.storedUntil(range.start()) < range.end()) {
      lineage = archive.refreshCatalog().lineage(name.timeline());
    }
    if (lineage.storedUntil(range.start()) < range.end()) {
      lineage = archive.refresh().lineage(name.timeline());
    }
    long beginLsn = lineage.history().beginLsn();
    if (range.end() <= beginLsn) {
      return null;
    }
    Segment segment = Segment.at(identity, lineage, range.start());
    if (!segment.isComplete()) {
      checkNothingFollows(name, segment);
    }
    // Without a timeline's first file, recovery would go on in its parent's abandoned WAL.
    return segment.storedBytes() > 0
            || (range.start() == beginLsn && isParentAhead(lineage.history()))
        ? segment
        : null;
  }

  private boolean isParentAhead(History history) {
    return history.ancestors().stream()
        .anyMatch(ancestor -> archive.lineage(ancestor.timeline()).endLsn() > history.beginLsn());
  }

  private void checkNothingFollows(WalFileName name, Segment segment) {
    Lineage lineage = segment.lineage();
    String state = segment.storedBytes() == 0 ? "is missing from " : "is incomplete in ";
    if (lineage.knownEnd() > segment.storedEnd()) {
      long resumes =
          lineage.stored().stream()
              .mapToLong(LsnRange::start)
              .filter(start -> start > segment.storedEnd())
              .findFirst()
              .orElse(lineage.knownEnd());
      throw new WalpressException(
          "%s %s%s, which lacks the WAL from %s and has later WAL"
              .formatted(name, state, archive.topic(), new LsnRange(segment.storedEnd(), resumes)));
    }
    if (archive.lineage(archive.newestTimeline()).stored().isEmpty()) {
      throw new WalpressException(archive.topic() + " holds no WAL yet");
    }
    long lastOffset =
        lineage.pieces().stream()
            .filter(piece -> piece.range().end() == lineage.endLsn())
            .mapToLong(piece -> piece.extent().endOffset())
            .max()
            .orElse(0);
    for (Gap gap : archive.lostOffsets()) {
      if (gap.end() > lastOffset) {
        throw new WalpressException(
            "%s %s%s, and may have been in offsets %d to %d, which expired before they were compressed"
                .formatted(name, state, archive.topic(), gap.first(), gap.end() - 1));
      }
    }
  }
}
