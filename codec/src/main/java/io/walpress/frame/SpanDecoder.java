package io.walpress.frame;

import io.walpress.codec.Batch;
import io.walpress.codec.ByteReader;
import io.walpress.codec.Codec;
import io.walpress.codec.Codecs;
import io.walpress.codec.Column;
import io.walpress.codec.DamagedException;
import io.walpress.codec.Decoder;
import io.walpress.codec.PlainForm;
import org.jspecify.annotations.Nullable;

/**
 * Turns the frames of one span back into batches, and vouches for each. After a failure it refuses
 * the rest of the span. For one thread at a time.
 */
public final class SpanDecoder implements AutoCloseable {
  private final Contexts contexts;
  private final FrameHeader first;
  private final Codec codec;
  private final @Nullable Dictionary dictionary;
  private final Decoder decoder;
  private final Stamps stamps = new Stamps();
  private int number;
  private long endOffset;

  /** Prepares for the span that {@code head} begins, which is the first frame to decode. */
  public SpanDecoder(Contexts contexts, Dictionary.Source dictionaries, Frame head) {
    this.contexts = contexts;
    this.first = head.header();
    FrameHeader.Head span = first.head();
    if (span == null) {
      throw new DamagedException(head + " cannot be read without the start of its span");
    }
    this.codec = Codecs.byId(span.codecId());
    try {
      Integer id = span.dictionaryId();
      this.dictionary = id == null ? null : dictionaries.get(id);
    } catch (DamagedException e) {
      throw new DamagedException(head + " cannot be read: " + e.getMessage(), e);
    }
    this.decoder = contexts.decoder(codec, dictionary);
    this.endOffset = first.firstOffset();
  }

  /** Replaces the content of {@code out} with the span's next frame. */
  public void decode(Frame frame, Batch out) {
    FrameHeader header = frame.header();
    if (header.spanId() != first.spanId()
        || header.spanFirstOffset() != first.spanFirstOffset()
        || header.number() != number
        || header.firstOffset() != endOffset) {
      throw new DamagedException(frame + " does not follow the frame before it");
    }
    number = -1;
    out.clear();
    stamps.clear();
    try {
      decodeBody(header, frame.body(), out);
    } catch (RuntimeException e) {
      String cause = e instanceof DamagedException ? e.getMessage() : "it does not decode";
      throw new DamagedException(frame + " is damaged: " + cause, e);
    }
    if (!isWhole(header, out) || !frame.matches(out, stamps, contexts.checked)) {
      throw new DamagedException(frame + " is damaged: it fails its checksum");
    }
    number = header.number() + 1;
    endOffset = header.endOffset();
  }

  private void decodeBody(FrameHeader header, ByteReader in, Batch out) {
    if (header.inTopic()) {
      stamps.read(header, in);
    }
    if (header.stored()) {
      PlainForm.Source source =
          (into, length) -> System.arraycopy(in.array(), in.take(length), into, 0, length);
      new PlainForm().read(in, header.records(), header.bytes(), out, source);
      decoder.reset(Contexts.startOf(codec, dictionary));
    } else if (header.records() > 0) {
      decoder.decode(in, header.records(), header.bytes(), out);
    }
  }

  private static boolean isWhole(FrameHeader header, Batch batch) {
    for (Column column : batch.columns()) {
      if (column.count() != header.records() || column.totalLength() != column.data().size()) {
        return false;
      }
    }
    return batch.bytes() == header.bytes() && (!header.piece() || header.records() == 1);
  }

  /** The offsets and times of the frame last decoded. */
  Stamps stamps() {
    return stamps;
  }

  long memoryBytes() {
    return decoder.memoryBytes() + stamps.memoryBytes();
  }

  @Override
  public void close() {
    contexts.release(codec, decoder);
  }
}
