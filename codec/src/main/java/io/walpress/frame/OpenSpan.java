package io.walpress.frame;

import io.walpress.codec.Batch;
import java.util.ArrayDeque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A span that is whole from its head so far. Its frames are decoded only once they are needed. */
final class OpenSpan implements AutoCloseable {
  private final Contexts contexts;
  private final Dictionary.Source dictionaries;
  private final Frame head;
  private final ArrayDeque<Frame> waiting = new ArrayDeque<>();
  private final FrameRecords records;
  private @Nullable SpanDecoder decoder;
  private FrameHeader last;
  private long waitingBytes;

  OpenSpan(Contexts contexts, Dictionary.Source dictionaries, Frame head, boolean outline) {
    this.records = new FrameRecords(outline);
    this.contexts = contexts;
    this.dictionaries = dictionaries;
    this.head = head;
    this.last = head.header();
    add(head);
  }

  /** Takes the frame if it is the span's next one. */
  boolean offer(Frame frame) {
    if (frame.header().number() != last.number() + 1) {
      return false;
    }
    add(frame);
    return true;
  }

  private void add(Frame frame) {
    waiting.add(frame);
    waitingBytes += frame.storedBytes();
    last = frame.header();
  }

  Frame head() {
    return head;
  }

  long id() {
    return head.header().spanId();
  }

  long firstOffset() {
    return head.header().firstOffset();
  }

  long endOffset() {
    return last.endOffset();
  }

  /** Whether a frame that is still to be decoded holds that offset, or a piece of its record. */
  boolean isNeededFor(long offset) {
    return !waiting.isEmpty()
        && firstOffset() <= offset
        && (offset < endOffset() || (last.piece() && offset == endOffset()));
  }

  Frame nextFrame() {
    return waiting.element();
  }

  /** Decodes {@link #nextFrame}, and adds its records from {@code fromOffset} on. */
  void decodeNext(long fromOffset, List<LogRecord> out) {
    Frame frame = waiting.remove();
    waitingBytes -= frame.storedBytes();
    if (decoder == null) {
      decoder = new SpanDecoder(contexts, dictionaries, frame);
    }
    Batch batch = contexts.batch();
    try {
      decoder.decode(frame, batch);
      records.take(frame.header(), batch, decoder.stamps(), fromOffset, out);
    } finally {
      contexts.release(batch);
    }
  }

  long memoryBytes() {
    return head.storedBytes()
        + waitingBytes
        + records.memoryBytes()
        + (decoder == null ? 0 : decoder.memoryBytes());
  }

  @Override
  public void close() {
    if (decoder != null) {
      decoder.close();
      decoder = null;
    }
  }
}
