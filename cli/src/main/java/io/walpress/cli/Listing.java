package io.walpress.cli;

import io.walpress.codec.Codecs;
import io.walpress.frame.Dictionary;
import io.walpress.frame.Frame;
import io.walpress.frame.FrameHeader;
import io.walpress.options.ByteSize;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What {@code inspect} prints of one file or partition: a row for each span, as its frames come.
 * Frames that another writer's have cut off from their span's head get a row of their own, with no
 * codec.
 */
final class Listing {
  private static final String ROW = "%-6s %12s %12s %12s %-6s %-10s %6s %10s %10s %7s";

  /**
   * A span or a frame. In a file, offsets are positions in the original.
   *
   * @param type "span" or "frame"
   * @param position where it begins in the file or the compressed topic
   */
  record Row(
      String type,
      String source,
      long position,
      long firstOffset,
      long endOffset,
      @Nullable String codec,
      @Nullable String dictionary,
      long frames,
      long originalBytes,
      long storedBytes) {

    Row plus(Row next) {
      return new Row(
          "span",
          source,
          position,
          firstOffset,
          next.endOffset,
          codec,
          dictionary,
          frames + next.frames,
          originalBytes + next.originalBytes,
          storedBytes + next.storedBytes);
    }
  }

  /** The last line. */
  record Total(
      String type, String source, long spans, long frames, long originalBytes, long storedBytes) {}

  private final Streams streams;
  private final String source;
  private final boolean json;
  private final boolean withFrames;
  private final List<Row> frameRows = new ArrayList<>();
  private @Nullable Row span;
  private long spanId;
  private long spans;
  private long frames;
  private long originalBytes;
  private long frameBytes;

  /** Begins the listing of what {@code source} names. */
  Listing(Streams streams, String source, boolean json, boolean withFrames) throws IOException {
    this.streams = streams;
    this.source = source;
    this.json = json;
    this.withFrames = withFrames;
    if (!json) {
      streams.println(source);
      streams.println(
          ROW.formatted(
              "",
              "position",
              "from",
              "until",
              "codec",
              "dictionary",
              "frames",
              "original",
              "stored",
              "ratio"));
    }
  }

  void add(Frame frame) throws IOException {
    FrameHeader header = frame.header();
    FrameHeader.Head head = header.head();
    if (head != null || header.spanId() != spanId) {
      flush();
    }
    Integer dictionaryId = head == null ? null : head.dictionaryId();
    Row row =
        new Row(
            "frame",
            source,
            frame.position(),
            header.firstOffset(),
            header.endOffset(),
            head == null ? null : Codecs.byId(head.codecId()).name(),
            dictionaryId == null ? null : Dictionary.name(dictionaryId),
            1,
            header.bytes(),
            frame.storedBytes());
    if (withFrames) {
      frameRows.add(row);
    }
    span = (span == null ? emptySpanAt(row) : span).plus(row);
    spanId = header.spanId();
    spans += head == null ? 0 : 1;
    frames++;
    originalBytes += header.bytes();
    frameBytes += frame.storedBytes();
  }

  /** Prints the span at hand, as before an error. */
  void flush() throws IOException {
    if (span != null) {
      print(span);
      for (Row row : frameRows) {
        print(row);
      }
      frameRows.clear();
      span = null;
    }
  }

  /** The size of all frames so far. */
  long frameBytes() {
    return frameBytes;
  }

  /** Ends with the totals, given the size of the frames with all that lies around them. */
  void finish(long storedBytes) throws IOException {
    flush();
    if (json) {
      Json.print(streams, new Total("total", source, spans, frames, originalBytes, storedBytes));
    } else {
      String count = spans + (spans == 1 ? " span" : " spans");
      streams.println(line("total", "", "", "", "", count, frames, originalBytes, storedBytes));
    }
  }

  private static Row emptySpanAt(Row row) {
    return new Row(
        "span",
        row.source,
        row.position,
        row.firstOffset,
        row.firstOffset,
        row.codec,
        row.dictionary,
        0,
        0,
        0);
  }

  private void print(Row row) throws IOException {
    if (json) {
      Json.print(streams, row);
      return;
    }
    boolean isSpan = row.type.equals("span");
    streams.println(
        line(
            isSpan ? "span" : " frame",
            Long.toString(row.position),
            Long.toString(row.firstOffset),
            Long.toString(row.endOffset),
            isSpan ? Objects.requireNonNullElse(row.codec, "?") : "",
            isSpan ? Objects.requireNonNullElse(row.dictionary, "-") : "",
            row.frames,
            row.originalBytes,
            row.storedBytes));
  }

  private static String line(
      String type,
      String position,
      String from,
      String until,
      String codec,
      String dictionary,
      long frames,
      long original,
      long stored) {
    String ratio = String.format(Locale.ROOT, "%.2f", (double) original / Math.max(1, stored));
    return ROW.formatted(
        type,
        position,
        from,
        until,
        codec,
        dictionary,
        frames,
        ByteSize.format(original),
        ByteSize.format(stored),
        ratio);
  }
}
