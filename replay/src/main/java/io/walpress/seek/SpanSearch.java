package io.walpress.seek;

import io.walpress.frame.Frame;
import io.walpress.frame.FrameHeader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Looks for a span that is whole from its head to the frame that covers an offset. Bisection says
 * where to look first; then a window around that place doubles. It keeps only the frames of spans
 * that it has seen cover the offset, so its memory does not grow with the window.
 */
final class SpanSearch {
  private final FrameLog log;
  private final long offset;
  private final Set<Long> badPositions;
  private final FrameLog.Hint hint;

  /** By span id, the frames found so far from its head on. */
  private final Map<Long, List<Frame>> candidates = new HashMap<>();

  private long nextHeadOffset = Long.MAX_VALUE;
  private long highestEndOffset;
  private @Nullable List<Frame> found;

  SpanSearch(FrameLog log, long offset, Set<Long> badPositions) {
    this.log = log;
    this.offset = offset;
    this.badPositions = badPositions;
    this.hint = log.bisect(h -> h.endOffset() <= offset ? -1 : h.covers(offset) ? 0 : 1);
  }

  /**
   * The span's frames up to the one that covers the offset, or null.
   *
   * @param reach how many positions to look beyond the hint and its span's head
   */
  @Nullable List<Frame> find(long reach) {
    long from = hint.position();
    long to = from;
    Frame first = hint.frame();
    if (first != null) {
      from -= first.header().number();
      to++;
      visit(first);
    }
    for (long margin = 0; found == null; margin = Math.min(reach, Math.max(4, margin * 2))) {
      // A span that turns up in a pass has its earlier frames behind it, so the pass repeats.
      for (int known = -1; found == null && known < candidates.size(); ) {
        known = candidates.size();
        log.scan(from - margin, to + margin, this::visit);
      }
      if (margin == reach || (from - margin <= log.start() && to + margin >= log.end())) {
        break;
      }
    }
    return found;
  }

  /** Where frames for later offsets seem to begin. */
  long hintPosition() {
    return hint.position();
  }

  /** Whether any frame seen accounts for the offset or a later one. */
  boolean sawLater() {
    return highestEndOffset > offset;
  }

  /** The lowest later offset at which a span was seen to begin, or the largest long. */
  long nextHeadOffset() {
    return nextHeadOffset;
  }

  private boolean visit(Frame frame) {
    FrameHeader header = frame.header();
    highestEndOffset = Math.max(highestEndOffset, header.endOffset());
    if (header.number() == 0 && header.firstOffset() > offset) {
      nextHeadOffset = Math.min(nextHeadOffset, header.firstOffset());
    }
    if (header.firstOffset() > offset || badPositions.contains(frame.position())) {
      return true;
    }
    if (header.covers(offset)) {
      candidates.putIfAbsent(header.spanId(), new ArrayList<>());
    }
    List<Frame> span = candidates.get(header.spanId());
    if (span != null
        && header.number() == span.size()
        && (span.isEmpty() || span.get(span.size() - 1).position() < frame.position())) {
      span.add(frame);
      found = header.covers(offset) ? span : null;
    }
    return found == null;
  }
}
