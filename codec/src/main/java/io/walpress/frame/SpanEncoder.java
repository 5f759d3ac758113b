package io.walpress.frame;

import static java.util.Objects.requireNonNull;

import io.walpress.codec.Batch;
import io.walpress.codec.Bytes;
import io.walpress.codec.Codec;
import io.walpress.codec.LittleEndian;
import io.walpress.codec.PlainForm;
import org.jspecify.annotations.Nullable;

/** Turns the batches of one span into frames. For one thread at a time. */
public final class SpanEncoder implements AutoCloseable {
  /**
   * A batch is stored once its codec grows it by more than this. Storing makes the codec start
   * over, which a few bytes on a tiny batch are not worth.
   */
  private static final int TOLERATED_GROWTH_BYTES = 128;

  /** The most that a frame adds to its records: header, checksum and the tolerated growth. */
  static final int MAX_OVERHEAD_BYTES = 256;

  private final Contexts contexts;
  private final @Nullable Codec fixedCodec;
  private final SpanStart from;
  private final long spanId;
  private final long topicId;
  private final long spanFirstOffset;
  private @Nullable CodecChoice choice;
  private int number;
  private long endOffset;

  SpanEncoder(
      Contexts contexts,
      Settings settings,
      SpanStart from,
      long spanId,
      long topicId,
      long firstOffset) {
    this.contexts = contexts;
    this.fixedCodec = settings.codec();
    this.from = from;
    this.spanId = spanId;
    this.topicId = topicId;
    this.spanFirstOffset = firstOffset;
    this.endOffset = firstOffset;
  }

  /** Begins a span of a file, at that position in the original. */
  public static SpanEncoder ofFile(
      Contexts contexts, Settings settings, SpanStart from, long firstByte) {
    return new SpanEncoder(contexts, settings, from, 0, 0, firstByte);
  }

  /**
   * Makes a file's next frame.
   *
   * @param value a batch of one value
   * @param last whether the span ends with this frame
   */
  public byte[] encodeFilePart(Batch value, boolean last) {
    return encode(value, new Stamps(), endOffset + value.bytes(), -1, false, last);
  }

  /** What a span of one frame takes, and the codec that it gets. */
  public record Cost(Codec codec, int storedBytes) {}

  /** Codes any records as a span of their own, without offsets and times, to learn its size. */
  public static Cost costOf(Contexts contexts, Settings settings, SpanStart from, Batch span) {
    try (SpanEncoder encoder = ofFile(contexts, settings, from, 0)) {
      int storedBytes = encoder.encodeFilePart(span, true).length;
      return new Cost(requireNonNull(encoder.codec()), storedBytes);
    }
  }

  /** The codec that the first frame settled on, or null before it. */
  public @Nullable Codec codec() {
    return choice == null ? null : choice.codec();
  }

  byte[] encode(Batch batch, Stamps stamps, long end, long maxTime, boolean piece, boolean last) {
    Bytes coded = contexts.coded;
    if (choice == null) {
      choice = CodecChoice.make(fixedCodec, from, batch, last, contexts);
    } else {
      coded.clear();
      if (batch.count() > 0) {
        choice.encoder().encode(batch, coded);
      }
    }
    Codec codec = choice.codec();
    Dictionary dictionary = from.dictionary();
    Codec.StartingState start = Contexts.startOf(codec, dictionary);
    boolean stored = storeIfSmaller(batch, coded);
    if (stored) {
      choice.encoder().reset(start);
    }
    Integer dictionaryId = dictionary == null || start == null ? null : dictionary.id();
    FrameHeader header =
        new FrameHeader(
            spanId,
            number,
            spanFirstOffset,
            endOffset,
            end,
            maxTime,
            batch.count(),
            batch.bytes(),
            stored,
            piece,
            number == 0 ? new FrameHeader.Head(codec.id(), dictionaryId, topicId) : null);
    number++;
    endOffset = end;

    Bytes front = contexts.front;
    front.clear();
    header.write(front);
    if (header.inTopic()) {
      stamps.write(header, front);
    }
    int length = front.size() + coded.size();
    byte[] whole = new byte[length + Integer.BYTES];
    System.arraycopy(front.array(), 0, whole, 0, front.size());
    System.arraycopy(coded.array(), 0, whole, front.size(), coded.size());
    LittleEndian.putInt(
        whole, length, Frame.checksum(whole, length, batch, stamps, contexts.checked));
    return whole;
  }

  private boolean storeIfSmaller(Batch batch, Bytes coded) {
    if (coded.size() <= batch.bytes() + TOLERATED_GROWTH_BYTES) {
      return false;
    }
    Bytes plain = contexts.rival;
    plain.clear();
    new PlainForm().write(batch, plain, plain::put);
    if (coded.size() <= plain.size() + TOLERATED_GROWTH_BYTES) {
      return false;
    }
    coded.clear();
    coded.put(plain);
    return true;
  }

  long memoryBytes() {
    return choice == null ? 0 : choice.encoder().memoryBytes();
  }

  @Override
  public void close() {
    if (choice != null) {
      choice.release(contexts);
      choice = null;
    }
  }
}
