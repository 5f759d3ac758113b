package io.walpress.seek;

import io.walpress.catalog.Catalog;
import io.walpress.catalog.Gap;
import io.walpress.catalog.Mark;
import io.walpress.codec.DamagedException;
import io.walpress.frame.Frame;
import io.walpress.frame.FrameHeader;
import io.walpress.topics.Logs;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides where an offset of one partition is to be read, or proves that it cannot be. */
final class Locator {
  private static final Logger LOG = LoggerFactory.getLogger(Locator.class);

  /** How many frames around the hint are searched before the catalog and raw topic are asked. */
  private static final long NEAR = 32;

  /**
   * How far a copy is looked for when the cause of a loss is known. The keeper has damage written
   * again within seconds or never, and searched everywhere before it recorded a gap.
   */
  private static final long FAR = 1 << 14;

  private static final long EVERYWHERE = Long.MAX_VALUE / 4;

  /** Where to read. */
  sealed interface Place {}

  /** In a span, whose frames so far are these. */
  record InFrames(List<Frame> frames, long endPosition) implements Place {}

  /** In the raw topic. */
  record InRaw() implements Place {}

  /**
   * In frames that are still to come.
   *
   * @param behindHole whether later offsets are there already
   */
  record NotYet(long hintPosition, boolean behindHole) implements Place {}

  private final Logs logs;
  private final StoredLog log;
  private final TopicPartition partition;
  private final ReadMode mode;
  private final Set<Long> badPositions = new HashSet<>();
  private @Nullable DamagedException damage;
  private @Nullable Integer lackedDictionary;
  private @Nullable Long topicId;

  Locator(Logs logs, StoredLog log, TopicPartition partition, ReadMode mode) {
    this.logs = logs;
    this.log = log;
    this.partition = partition;
    this.mode = mode;
  }

  /**
   * Finds the offset.
   *
   * @param refused whether the raw topic has just refused to serve it. Short of that, an offset
   *     past the committed end may lie within an open transaction, and is waited for.
   */
  Place locate(long offset, boolean refused) {
    Catalog catalog = checkStart(offset);
    if (lackedDictionary != null && !log.dictionaries().refresh().lacks(lackedDictionary)) {
      moved();
    }
    FrameLog frames = frames(catalog);
    SpanSearch search = new SpanSearch(frames, offset, badPositions);
    List<Frame> found = search.find(search.hintPosition() < frames.end() ? NEAR : 0);
    if (found != null) {
      return new InFrames(found, frames.end());
    }
    // In this order: the raw topic drops only what the mark has passed, and frames precede marks.
    Logs.Range raw = rawRange();
    Mark mark = checkStart(offset).mark(partition.partition());
    // A mirror's first mark may have come just now, and shown that the raw topic is another.
    raw = isRawTopic() ? raw : null;
    if (raw == null && lackedDictionary != null) {
      // A mirror's dictionaries arrive in their own time.
      return new NotYet(search.hintPosition(), true);
    }
    long markOffset = mark == null ? 0 : mark.offset();
    boolean inRaw = raw != null && offset >= raw.start();
    boolean pastEnd = raw != null && offset > raw.end() && (refused || mode != ReadMode.ALL);
    if (pastEnd || (raw != null && mark == null && !inRaw && frames.end() == 0)) {
      Logs.Range range = log.range(partition.partition());
      throw new OutsideLogException(partition, offset, range.start(), range.end());
    }
    boolean mustBeInFrames =
        offset < markOffset
            ? raw != null || search.sawLater() || damage != null
            : raw != null && !inRaw;
    if (mustBeInFrames) {
      return searchEverywhere(offset, raw, markOffset);
    }
    return inRaw && mode == ReadMode.ALL
        ? new InRaw()
        : new NotYet(search.hintPosition(), search.sawLater() || damage != null);
  }

  private Place searchEverywhere(long offset, Logs.@Nullable Range raw, long markOffset) {
    Gap gap =
        log.catalog().gaps(partition.partition()).stream()
            .filter(each -> each.first() <= offset && offset < each.end())
            .findAny()
            .orElse(null);
    FrameLog frames = frames(log.catalog());
    SpanSearch search = new SpanSearch(frames, offset, badPositions);
    List<Frame> found = search.find(gap != null || damage != null ? FAR : EVERYWHERE);
    if (found != null) {
      return new InFrames(found, frames.end());
    }
    checkStart(offset);
    boolean inRaw = raw != null && offset >= raw.start();
    long end = Math.min(search.nextHeadOffset(), offset < markOffset ? markOffset : Long.MAX_VALUE);
    if (raw != null && !inRaw && (mode == ReadMode.ALL || offset >= markOffset)) {
      end = Math.min(end, raw.start());
    }
    String why = damage == null ? "no whole span holds them" : String.valueOf(damage.getMessage());
    if (gap != null) {
      end = Math.min(end, gap.end());
      why = "they expired before they were compressed";
    }
    UnreadableException loss = new UnreadableException(partition, offset, end, why, damage);
    if (!inRaw || mode != ReadMode.ALL) {
      throw loss;
    }
    LOG.warn("{}; reading them from the raw topic instead", loss.getMessage());
    return new InRaw();
  }

  /** The raw partition's range, or null if it is not the one that the frames came from. */
  Logs.@Nullable Range rawRange() {
    Logs.Range range = logs.range(partition);
    return isRawTopic() ? range : null;
  }

  boolean isRawTopic() {
    if (topicId == null) {
      Mark mark = log.catalog().mark(partition.partition());
      topicId = mark == null ? null : mark.topicId();
    }
    return log.isRawTopic(topicId);
  }

  /** Binds the reader to the raw topic whose records it is handing out. */
  void reading(long id) {
    if (topicId != null && topicId != id) {
      throw recreated();
    }
    topicId = id;
  }

  /** A mirror's raw topic is empty. One that holds other records was created anew. */
  void checkNotRecreated() {
    if (!isRawTopic() && logs.range(partition).end() > 0) {
      throw recreated();
    }
  }

  private PartitionException recreated() {
    return new PartitionException(
        partition,
        "the topic was deleted and created again, so its records do not continue this log",
        null);
  }

  void failed(Frame frame, DamagedException cause) {
    badPositions.add(frame.position());
    damage = cause;
    FrameHeader.Head span = frame.header().head();
    Integer id = span == null ? null : span.dictionaryId();
    if (id != null && log.dictionaries().lacks(id)) {
      lackedDictionary = id;
    }
  }

  /** Forgets the damage that stood in the way of an earlier offset. */
  void moved() {
    badPositions.clear();
    damage = null;
    lackedDictionary = null;
  }

  private Catalog checkStart(long offset) {
    Catalog catalog = log.catalog().refresh();
    Long start = catalog.startOffset(partition.partition());
    if (offset < (start == null ? 0 : start)) {
      Logs.Range range = log.range(partition.partition());
      throw new OutsideLogException(partition, offset, range.start(), range.end());
    }
    return catalog;
  }

  private FrameLog frames(Catalog catalog) {
    long floor =
        mode == ReadMode.LASTING_FRAMES ? catalog.trim(partition.partition()).cutPosition() : 0;
    return new FrameLog(
        logs,
        partition,
        floor,
        found -> {
          if (damage == null) {
            damage = found;
          }
        });
  }
}
