package io.walpress.keeper;

import static java.util.Objects.requireNonNull;

import io.walpress.catalog.Gap;
import io.walpress.catalog.Mark;
import io.walpress.catalog.WalExtent;
import io.walpress.catalog.WalExtents;
import io.walpress.frame.Frame;
import io.walpress.frame.FrameHeader;
import io.walpress.seek.Chunk;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What a keeper has read back of one partition since a mark, and so what the next mark is. */
final class Progress {
  /** Raw records outlive their grace period by this share of it at most. */
  private static final int HISTORY_STEPS = 4;

  private final Mark from;
  private final WalExtents extents;
  private final List<WalExtent> closedExtents = new ArrayList<>();
  private final List<Gap> gaps = new ArrayList<>();
  private final Map<Integer, Long> dictionaryEnds = new HashMap<>();
  private final Map<Long, Long> headEnds = new HashMap<>();
  private Mark.Totals totals;
  private long offset;
  private Mark.LastFrame lastFrame;
  private long maxTime;

  Progress(Mark from) {
    this.from = from;
    this.extents = new WalExtents(from.openExtents());
    this.totals = from.totals();
    this.offset = from.offset();
    this.lastFrame = from.lastFrame();
    this.maxTime = from.maxTime();
  }

  /** The mark that this goes on from. */
  Mark from() {
    return from;
  }

  long offset() {
    return offset;
  }

  Mark.LastFrame lastFrame() {
    return lastFrame;
  }

  boolean hasMoved() {
    return offset > from.offset();
  }

  void add(Chunk chunk) {
    Frame frame = requireNonNull(chunk.frame());
    Frame head = requireNonNull(chunk.head());
    long rawBytes = frame.header().bytes();
    boolean isHead = frame.header().number() == 0;
    totals =
        totals.plus(
            new Mark.Totals(chunk.records().size(), rawBytes, frame.storedBytes(), isHead ? 1 : 0));
    chunk.records().forEach(extents::add);
    closedExtents.addAll(extents.takeClosed());
    offset = chunk.nextOffset();
    if (frame.position() > lastFrame.position()) {
      lastFrame = Mark.LastFrame.of(frame);
    }
    maxTime = Math.max(maxTime, frame.header().maxTime());
    if (frame.position() - head.position() != frame.header().number()) {
      headEnds.put(head.position(), offset);
    }
    FrameHeader.Head span = requireNonNull(head.header().head());
    if (span.dictionaryId() != null) {
      dictionaryEnds.put(span.dictionaryId(), offset);
    }
  }

  void skip(Gap gap) {
    gaps.add(gap);
    offset = gap.end();
  }

  List<WalExtent> closedExtents() {
    return closedExtents;
  }

  List<Gap> gaps() {
    return gaps;
  }

  /** By position, the heads of interleaved spans that it relies on, and up to which offset. */
  Map<Long, Long> headEnds() {
    return headEnds;
  }

  /** By id, the dictionaries that it relies on, and up to which offset. */
  Map<Integer, Long> dictionaryEnds() {
    return dictionaryEnds;
  }

  Mark mark(long now, Duration keepRaw) {
    // Of the times past the grace period the latest is enough, and later ones need not be close.
    List<Mark.Passed> history = new ArrayList<>();
    for (Mark.Passed passed : from.history()) {
      if (passed.time() <= now - keepRaw.toMillis()) {
        history.clear();
      }
      if (history.isEmpty()
          || passed.time() - history.get(history.size() - 1).time()
              >= keepRaw.toMillis() / HISTORY_STEPS) {
        history.add(passed);
      }
    }
    history.add(new Mark.Passed(offset, now));
    return new Mark(
        from.topicId(), from.origin(), offset, lastFrame, maxTime, totals, extents.open(), history);
  }
}
