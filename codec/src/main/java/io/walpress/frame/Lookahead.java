package io.walpress.frame;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Picks the spans among a follower's waiting frames to decode ahead. For one thread at a time. */
final class Lookahead implements AutoCloseable {
  /** What a record takes on the heap beside its bytes. */
  private static final int RECORD_BYTES = 64;

  private final DecodingPool pool;
  private final Map<Frame, SpanRecords> byHead = new HashMap<>();

  Lookahead(DecodingPool pool) {
    this.pool = pool;
  }

  /**
   * Starts on the next spans.
   *
   * @param dictionary the one last used. A span that needs another is left, since that may have to
   *     be fetched.
   */
  void start(Iterable<Frame> waiting, @Nullable Dictionary dictionary) {
    List<List<Frame>> spans = new ArrayList<>();
    List<Frame> span = null;
    for (Frame frame : waiting) {
      if (frame.header().number() == 0) {
        if (spans.size() == DecodingPool.SPANS) {
          break;
        }
        span = new ArrayList<>(List.of(frame));
        spans.add(span);
      } else if (span != null && frame.header().follows(span.get(span.size() - 1).header())) {
        span.add(frame);
      } else {
        span = null;
      }
    }
    spans.forEach(frames -> startSpan(frames, dictionary));
  }

  private void startSpan(List<Frame> frames, @Nullable Dictionary dictionary) {
    Frame head = frames.get(0);
    Integer id = Objects.requireNonNull(head.header().head()).dictionaryId();
    long bytes = 0;
    for (Frame frame : frames) {
      bytes += frame.header().bytes() + (long) RECORD_BYTES * frame.header().records();
    }
    if (DecodingPool.suits(bytes)
        && (id == null || (dictionary != null && id == dictionary.id()))) {
      Dictionary.Source known = dictionary == null ? Dictionary.NONE : wanted -> dictionary;
      byHead.computeIfAbsent(head, first -> new RecordsAhead(pool, known, frames));
    }
  }

  /** Hands over the span that this very frame begins, if it was started on. */
  @Nullable SpanRecords take(Frame frame) {
    return byHead.remove(frame);
  }

  long memoryBytes() {
    return byHead.values().stream().mapToLong(SpanRecords::memoryBytes).sum();
  }

  @Override
  public void close() {
    byHead.values().forEach(SpanRecords::close);
    byHead.clear();
  }
}
