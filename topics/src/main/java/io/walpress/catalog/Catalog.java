package io.walpress.catalog;

import io.walpress.codec.ByteReader;
import io.walpress.topics.Logs;
import io.walpress.topics.TopicNames;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A log's catalog, as of its last {@link #refresh}. For one thread at a time. */
public final class Catalog {
  /** Why the job has stopped a partition; named by partition. */
  public static final EntryKind<String> PROBLEM =
      new EntryKind<>("problem", EntryKind::putText, EntryKind::getText);

  /**
   * The raw partition has lost records that had been read, up to just below this offset, and gives
   * their offsets to others. Named by partition. Only a person removes it.
   */
  public static final EntryKind<Long> SHRUNK =
      new EntryKind<>("shrunk", (offset, out) -> out.putVarint(offset), ByteReader::getVarint);

  /**
   * Below this offset, the raw partition's records may differ from those in the frames. Named by
   * partition. It outlives {@link #SHRUNK}, so that one loss is reported once.
   */
  public static final EntryKind<Long> REUSED =
      new EntryKind<>("reused", SHRUNK.writer(), SHRUNK.reader());

  /** The id of the raw topic, if walpress created it. */
  private static final EntryKind<Long> OWNED =
      new EntryKind<>("owned", (id, out) -> out.putLong(id), ByteReader::getLong);

  private final Table table;

  public Catalog(Logs logs, String topic) {
    this.table = new Table(logs, TopicNames.catalog(topic));
  }

  /** For writing, and for kinds of entry that belong to other modules. */
  public Table table() {
    return table;
  }

  public Catalog refresh() {
    table.refresh();
    return this;
  }

  /** The highest mark of any keeper, or null if the partition has never been compressed. */
  public @Nullable Mark mark(int partition) {
    Mark highest = null;
    for (Mark mark : table.values(Mark.KIND, partition)) {
      if (highest == null || mark.offset() >= highest.offset()) {
        highest = mark;
      }
    }
    return highest;
  }

  /** The furthest that any trim has gone; all zeros if there was none. */
  public Trim trim(int partition) {
    long startOffset = 0;
    long cutPosition = 0;
    for (Trim trim : table.values(Trim.KIND, partition)) {
      startOffset = Math.max(startOffset, trim.startOffset());
      cutPosition = Math.max(cutPosition, trim.cutPosition());
    }
    return new Trim(startOffset, cutPosition);
  }

  /** The first offset of the log, or null if the partition has never been compressed. */
  public @Nullable Long startOffset(int partition) {
    Mark mark = mark(partition);
    return mark == null ? null : Math.max(mark.origin(), trim(partition).startOffset());
  }

  /** The gaps that have not been trimmed away, in order. */
  public List<Gap> gaps(int partition) {
    long start = trim(partition).startOffset();
    return table.values(Gap.KIND, partition).stream()
        .filter(gap -> gap.end() > start)
        .sorted(Comparator.comparingLong(Gap::first))
        .toList();
  }

  public @Nullable String problem(int partition) {
    return table.get(PROBLEM, partition);
  }

  /** Whether walpress created this very raw topic, and so may delete from it. */
  public boolean isOwned(long topicId) {
    return Long.valueOf(topicId).equals(table.get(OWNED));
  }

  public void recordOwnership(long topicId) {
    table.update().put(OWNED, topicId).commit();
  }
}
