package io.walpress.frame;

import java.util.ArrayDeque;
import java.util.List;

/** A span that is whole from its head so far. Its frames are decoded only once they are needed. */
final class OpenSpan implements AutoCloseable {
  private final Frame head;
  private final ArrayDeque<Frame> waiting = new ArrayDeque<>();
  private final SpanRecords records;
  private FrameHeader last;
  private long waitingBytes;

  OpenSpan(Frame head, SpanRecords records) {
    this.records = records;
    this.head = head;
    this.last = head.header();
    add(head);
  }

  /** Takes the frame if it is the span's next one. */
  boolean offer(Frame frame) {
    if (!frame.header().follows(last)) {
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
    records.decode(frame, fromOffset, out);
  }

  long memoryBytes() {
    return head.storedBytes() + waitingBytes + records.memoryBytes();
  }

  @Override
  public void close() {
    records.close();
  }
}
