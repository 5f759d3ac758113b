package io.walpress.archive;

import static java.util.Objects.requireNonNull;

import io.walpress.catalog.Catalog;
import io.walpress.catalog.Gap;
import io.walpress.catalog.WalExtent;
import io.walpress.codec.WalpressException;
import io.walpress.codec.wal.Lsn;
import io.walpress.frame.LogRecord;
import io.walpress.seek.LogReader;
import io.walpress.topics.Logs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.apache.kafka.common.TopicPartition;

/**
 * A topic as the WAL archive of one cluster, as of its last refresh. It works with no job running.
 * For one thread at a time. It streams through its {@link Logs}, which it does not close.
 */
public final class WalArchive implements AutoCloseable {
  private final Logs logs;
  private final TopicPartition partition;
  private final LogReader logReader;
  private final Catalog catalog;
  private final ArchiveCatalog entries;
  private final WalIndex index;
  private final WalReader reader;

  public WalArchive(Logs logs, String topic) {
    this.logs = logs;
    this.partition = new TopicPartition(topic, 0);
    this.logReader = new LogReader(logs);
    this.catalog = logReader.log(topic).catalog();
    this.entries = new ArchiveCatalog(catalog.table());
    this.index = new WalIndex(logReader, partition);
    this.reader = new WalReader(logReader, topic);
  }

  public String topic() {
    return partition.topic();
  }

  public ArchiveCatalog entries() {
    return entries;
  }

  public WalReader reader() {
    return reader;
  }

  /** Takes in the catalog, and with it the WAL below the mark. */
  public WalArchive refreshCatalog() {
    logs.require(topic());
    catalog.refresh();
    index.catchUpWithMark();
    return this;
  }

  /** Takes in all that was acknowledged when the call began, by reading the log past the mark. */
  public WalArchive refresh() {
    logs.require(topic());
    reader.close();
    catalog.refresh();
    checkRawTopic(false);
    index.catchUpWithLog();
    return this;
  }

  /** Whether the log has changed since the archive last took it in. */
  public boolean isStale() {
    return logs.highWatermark(partition) != index.nextOffset();
  }

  /** Takes a run that the caller has written. False if the archive {@link #isStale} after all. */
  public boolean add(LogRecord run) {
    return index.add(run);
  }

  /** Whether some cluster's WAL has been stored here. */
  public boolean isBound() {
    return entries.binding() != null;
  }

  public Identity identity() {
    ArchiveCatalog.Binding binding = entries.binding();
    if (binding == null) {
      throw new WalpressException(topic() + " holds no PostgreSQL WAL");
    }
    return binding.identity();
  }

  /** Binds the topic to a cluster for good, or fails if it belongs to another. */
  public void bind(Identity cluster, String source) {
    entries.bind(new ArchiveCatalog.Binding(cluster, logs.require(topic()).id()));
    if (!identity().equals(cluster)) {
      throw new WalpressException(
          "%s belongs to %s, but %s is %s; give each cluster a topic of its own, and after pg_upgrade start a new topic and take a new base backup"
              .formatted(topic(), identity(), source, cluster));
    }
    checkRawTopic(true);
  }

  /** Fails if that folder is the data directory of another cluster than the topic's. */
  public void checkDataDirectory(Path folder) throws IOException {
    Long systemId = Identity.systemIdIn(folder);
    if (systemId != null && isBound() && systemId != identity().systemId()) {
      throw new WalpressException(
          "%s belongs to %s, but this data directory is cluster %s; name that cluster's own topic"
              .formatted(topic(), identity(), Long.toUnsignedString(systemId)));
    }
  }

  /** A mirror has another raw topic too, but an empty one and a mark. It can only be read. */
  private void checkRawTopic(boolean forWriting) {
    ArchiveCatalog.Binding binding = entries.binding();
    if (binding != null
        && binding.topicId() != logs.require(topic()).id()
        && (forWriting || catalog.mark(0) == null || logs.highWatermark(partition) > 0)) {
      throw new WalpressException(
          topic()
              + " is not the topic that this archive was written to: it was deleted and created again, or is a mirror's");
    }
  }

  /** The timelines that have WAL or a history here, oldest first. */
  public NavigableSet<Integer> timelines() {
    NavigableSet<Integer> timelines = new TreeSet<>(histories().keySet());
    index.extents().forEach(extent -> timelines.add(extent.timeline()));
    return timelines;
  }

  /** The highest timeline that has WAL, or 1. */
  public int newestTimeline() {
    return index.extents().stream().mapToInt(WalExtent::timeline).max().orElse(1);
  }

  /** The stored history files, and those of the ancestors that they name. */
  Map<Integer, History> histories() {
    Map<Integer, History> histories = new HashMap<>();
    for (WalFileName name : entries.files(WalFileName.Kind.HISTORY)) {
      History history = History.parse(name.timeline(), requireNonNull(entries.file(name)));
      histories.put(name.timeline(), history);
      history.withAncestors().forEach(older -> histories.putIfAbsent(older.timeline(), older));
    }
    return histories;
  }

  public Lineage lineage(int timeline) {
    return lineage(histories().getOrDefault(timeline, History.none(timeline)));
  }

  /** The lineage of a history that need not be stored yet, but must agree with those that are. */
  public Lineage lineage(History history) {
    Map<Integer, History> histories = histories();
    for (History given : history.withAncestors()) {
      History stored = histories.putIfAbsent(given.timeline(), given);
      if (stored != null && !stored.agreesWith(given)) {
        throw new WalpressException(
            "%s has another timeline %d, which began at %s and not at %s; two servers were promoted to one number, and this one needs a topic of its own"
                .formatted(
                    topic(),
                    given.timeline(),
                    Lsn.format(stored.beginLsn()),
                    Lsn.format(given.beginLsn())));
      }
    }
    return new Lineage(
        history,
        other -> histories.getOrDefault(other, History.none(other)),
        index.extents(),
        entries.skips());
  }

  /** Stores a history or backup file for good, or fails if one of its name has other bytes. */
  public void putFile(WalFileName name, String text) {
    if (name.kind() == WalFileName.Kind.HISTORY) {
      lineage(History.parse(name.timeline(), text));
    }
    if (!entries.putFile(name, text).equals(text)) {
      throw new WalpressException(
          topic() + " already has " + name + " with other bytes; the first copy stays");
    }
  }

  /** Stores a history unless one is there that agrees with it. */
  public void putHistory(History history) {
    entries.putFile(WalFileName.history(history.timeline()), history.text());
    lineage(history);
  }

  /** Offsets that expired before they were compressed, so that nobody knows what they held. */
  List<Gap> lostOffsets() {
    return catalog.gaps(0);
  }

  /** The offset below which the log has nothing of that LSN's segment or a later one. */
  public long offsetBeforeSegmentOf(long lsn) {
    long start = identity().segmentStart(lsn);
    long end = lineage(newestTimeline()).endLsn();
    if (lsn > end || lsn < 0) {
      throw new WalpressException(
          "%s is past the WAL in %s, which ends at %s"
              .formatted(Lsn.format(lsn), topic(), Lsn.format(end)));
    }
    // The last byte stays in any case, to tell ingest where the archive ends.
    long kept = identity().segmentStart(Math.min(start, end - 1));
    return index.extents().stream()
        .filter(extent -> extent.endLsn() > kept)
        .mapToLong(extent -> extent.offsetBefore(Math.max(kept, extent.startLsn())))
        .min()
        .orElse(0);
  }

  /** The same for the earliest segment that has WAL from that offset on, or else for the last. */
  public long offsetBeforeSegmentsFrom(long offset) {
    long lsn =
        index.extents().stream()
            .filter(extent -> extent.endOffset() > offset)
            .mapToLong(extent -> extent.lsnBefore(offset))
            .reduce(lineage(newestTimeline()).endLsn(), Math::min);
    return Math.min(offset, offsetBeforeSegmentOf(lsn));
  }

  @Override
  public void close() {
    logReader.close();
  }
}
