package io.walpress.frame;

import io.walpress.codec.DamagedException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads frames in the order that a partition holds them, repeated and interleaved, as one log: each
 * offset once and in order. It never skips an offset. Where the frames that it was given leave one
 * out, it stops and says that it {@link #isBlocked}. For one thread at a time.
 */
public final class SpanFollower implements AutoCloseable {
  /** Writers overlap only around a restart, so few spans are alive at once. */
  private static final int MAX_OPEN_SPANS = 4;

  /** Hears what becomes of frames. */
  public interface Listener {
    /** The frame has moved the reader on; {@code head} is its span's first frame. */
    void used(Frame frame, Frame head);

    /** The frame cannot be decoded, and nor can the rest of its span. */
    void failed(Frame frame, DamagedException cause);
  }

  private final Contexts contexts;
  private final Dictionary.Source dictionaries;
  private final Listener listener;
  private final ArrayDeque<Frame> input = new ArrayDeque<>();

  /** By span id, the one that got a frame longest ago first. */
  private final Map<Long, OpenSpan> spans = new LinkedHashMap<>(8, 0.75f, true);

  private long nextOffset;
  private boolean blocked;
  private boolean missedCover;
  private boolean outline;

  private @Nullable Lookahead lookahead;
  private @Nullable Dictionary lastDictionary;
  private int headsDecoded;
  private boolean hasNewInput;

  public SpanFollower(Contexts contexts, Dictionary.Source dictionaries, Listener listener) {
    this.contexts = contexts;
    this.dictionaries = dictionaries;
    this.listener = listener;
  }

  /**
   * Has records handed out without key, headers and value, unless they are runs of WAL. Frames are
   * decoded and checked all the same. That is all the keeper needs, and spares it the copies.
   */
  public void outlineOnly() {
    outline = true;
  }

  /**
   * Has the spans that wait decoded on the pool's threads. That begins at the first boundary after
   * a seek, so a short read does not pay for it.
   */
  public void decodeAhead(DecodingPool pool) {
    lookahead = new Lookahead(pool);
  }

  /** Forgets all frames and spans, and goes on at {@code offset}. */
  public void seek(long offset) {
    close();
    nextOffset = offset;
  }

  public void add(Frame frame) {
    input.add(frame);
    hasNewInput = true;
  }

  /** The first offset that no frame has accounted for yet. */
  public long nextOffset() {
    return nextOffset;
  }

  /**
   * Decodes up to the next frame that moves {@link #nextOffset} or holds a piece of its record.
   *
   * @return its new records, which may be none; or null if more frames are needed
   */
  public @Nullable List<LogRecord> next() {
    while (true) {
      OpenSpan span = neededSpan();
      if (span != null) {
        List<LogRecord> records = decodeNext(span);
        if (records != null) {
          return records;
        }
      } else if (input.isEmpty()) {
        return null;
      } else {
        admit(input.remove());
      }
    }
  }

  /** Whether, since it last moved, it has seen a later frame that it could not get to. */
  public boolean isBlocked() {
    return blocked;
  }

  /** Whether such a frame held the very offset that is next, so that a search may find its span. */
  public boolean missedCover() {
    return missedCover;
  }

  public long memoryBytes() {
    long bytes = lookahead == null ? 0 : lookahead.memoryBytes();
    for (OpenSpan span : spans.values()) {
      bytes += span.memoryBytes();
    }
    for (Frame frame : input) {
      bytes += frame.storedBytes();
    }
    return bytes;
  }

  private @Nullable OpenSpan neededSpan() {
    for (OpenSpan span : spans.values()) {
      if (span.isNeededFor(nextOffset)) {
        return span;
      }
    }
    return null;
  }

  private @Nullable List<LogRecord> decodeNext(OpenSpan span) {
    Frame frame = span.nextFrame();
    List<LogRecord> records = new ArrayList<>();
    try {
      span.decodeNext(nextOffset, records);
    } catch (DamagedException e) {
      drop(span);
      blocked = true;
      missedCover = true;
      listener.failed(frame, e);
      return null;
    }
    lookAheadOf(frame);
    long endOffset = frame.header().endOffset();
    if (endOffset < nextOffset || (endOffset == nextOffset && !frame.header().piece())) {
      return null;
    }
    nextOffset = endOffset;
    blocked = false;
    missedCover = false;
    listener.used(frame, span.head());
    return records;
  }

  private void lookAheadOf(Frame decoded) {
    boolean isHead = decoded.header().number() == 0;
    headsDecoded += isHead ? 1 : 0;
    if (lookahead != null && headsDecoded > 1 && (isHead || hasNewInput)) {
      hasNewInput = false;
      lookahead.start(input, lastDictionary);
    }
  }

  private Dictionary dictionary(int id) {
    lastDictionary = dictionaries.get(id);
    return lastDictionary;
  }

  private void admit(Frame frame) {
    FrameHeader header = frame.header();
    OpenSpan span = spans.get(header.spanId());
    boolean taken = span != null && span.offer(frame);
    SpanRecords ahead = lookahead == null ? null : lookahead.take(frame);
    if (span == null && header.number() == 0) {
      makeRoomFor(header);
      SpanRecords records =
          ahead != null ? ahead : new RecordsOnDemand(contexts, this::dictionary, outline);
      spans.put(header.spanId(), new OpenSpan(frame, records));
      taken = true;
    } else if (ahead != null) {
      ahead.close();
    }
    if (header.spanFirstOffset() > nextOffset || (!taken && header.endOffset() > nextOffset)) {
      blocked = true;
      missedCover |= header.covers(nextOffset);
    }
  }

  private void makeRoomFor(FrameHeader head) {
    for (OpenSpan span : List.copyOf(spans.values())) {
      // A writer numbers its spans one after another, so the new one ends the one before.
      boolean ended = span.id() + 1 == head.spanId() && span.endOffset() <= nextOffset;
      if (ended || spans.size() >= MAX_OPEN_SPANS) {
        drop(span);
      }
    }
  }

  private void drop(OpenSpan span) {
    spans.remove(span.id());
    span.close();
  }

  /** Gives back all decoders and frames. The follower can go on, from the next head. */
  @Override
  public void close() {
    spans.values().forEach(OpenSpan::close);
    spans.clear();
    input.clear();
    if (lookahead != null) {
      lookahead.close();
    }
    headsDecoded = 0;
    blocked = false;
    missedCover = false;
  }
}
