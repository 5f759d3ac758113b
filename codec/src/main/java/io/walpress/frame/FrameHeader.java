package io.walpress.frame;

import io.walpress.codec.Batch;
import io.walpress.codec.ByteReader;
import io.walpress.codec.Bytes;
import io.walpress.codec.DamagedException;
import io.walpress.codec.TooNewException;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * What a frame says about itself. In a file, offsets are positions in the original bytes.
 *
 * <pre>
 * byte     0xB0 + format version
 * byte     flags: 1 head, 2 stored, 4 in a topic, 8 dictionary, 16 piece
 * varint   span's first offset
 * varint   bytes of keys, headers and values
 * head:    varint codec id; with flag 8, int32 dictionary id
 * others:  varint frame number; varint first offset - span's first offset
 * topic:   int64 span id; varint records; varint end offset - first offset;
 *          signed varint highest time; in a head, int64 topic id
 * int16    low half of the CRC-32C of all the above
 * </pre>
 *
 * @param spanId random for a writer's first span, then counting up; 0 in a file
 * @param number the frame's place in its span; 0 is the head
 * @param firstOffset the first offset that the frame accounts for, which may be a hole
 * @param endOffset one past the last
 * @param maxTime no record below {@code endOffset}, in any span, has a later timestamp
 * @param stored whether the batch is in its plain form; the codec then starts over after it
 * @param piece whether the frame's one record goes on in the next frame
 * @param head what holds for the whole span, in frame 0 only
 */
public record FrameHeader(
    long spanId,
    int number,
    long spanFirstOffset,
    long firstOffset,
    long endOffset,
    long maxTime,
    int records,
    int bytes,
    boolean stored,
    boolean piece,
    @Nullable Head head) {

  static final int VERSION = 1;
  private static final int MAGIC = 0xB0;
  private static final int HEAD = 1;
  private static final int STORED = 2;
  private static final int TOPIC = 4;
  private static final int DICTIONARY = 8;
  private static final int PIECE = 16;
  private static final int FIRST_UNUSED_FLAG = 32;

  /**
   * What a span's first frame says for all of them.
   *
   * @param topicId tells the raw topic from a later one of the same name; 0 in a file
   */
  public record Head(int codecId, @Nullable Integer dictionaryId, long topicId) {}

  public boolean inTopic() {
    return spanId != 0;
  }

  public boolean covers(long offset) {
    return firstOffset <= offset && offset < endOffset;
  }

  /** Whether this is the very next frame of that one's span. */
  boolean follows(FrameHeader last) {
    return spanId == last.spanId && number == last.number + 1;
  }

  void write(Bytes out) {
    int from = out.size();
    Integer dictionaryId = head == null ? null : head.dictionaryId();
    out.put(MAGIC + VERSION);
    out.put(
        (head != null ? HEAD : 0)
            | (stored ? STORED : 0)
            | (inTopic() ? TOPIC : 0)
            | (dictionaryId != null ? DICTIONARY : 0)
            | (piece ? PIECE : 0));
    out.putVarint(spanFirstOffset);
    out.putVarint(bytes);
    if (head == null) {
      out.putVarint(number);
      out.putVarint(firstOffset - spanFirstOffset);
    } else {
      out.putVarint(head.codecId());
      if (dictionaryId != null) {
        out.putInt(dictionaryId);
      }
    }
    if (inTopic()) {
      out.putLong(spanId);
      out.putVarint(records);
      out.putVarint(endOffset - firstOffset);
      out.putSignedVarint(maxTime);
      if (head != null) {
        out.putLong(head.topicId());
      }
    }
    out.putShort(check(out.array(), from, out.size()));
  }

  static FrameHeader read(ByteReader in) {
    int from = in.position();
    int version = in.get() - MAGIC;
    if (version < 1 || version > 15) {
      throw new DamagedException("it is not a walpress frame");
    }
    int flags = in.get();
    boolean isHead = (flags & HEAD) != 0;
    boolean inTopic = (flags & TOPIC) != 0;
    long spanFirstOffset = in.getVarint();
    int bytes = in.getCount(Integer.MAX_VALUE);
    int number = isHead ? 0 : in.getCount(Integer.MAX_VALUE);
    long firstOffset = spanFirstOffset + (isHead ? 0 : in.getVarint());
    int codecId = isHead ? in.getCount(Integer.MAX_VALUE) : 0;
    Integer dictionaryId = isHead && (flags & DICTIONARY) != 0 ? in.getInt() : null;
    long spanId = inTopic ? in.getLong() : 0;
    int records = inTopic ? in.getCount(Integer.MAX_VALUE) : 1;
    long endOffset = firstOffset + (inTopic ? in.getVarint() : bytes);
    long maxTime = inTopic ? in.getSignedVarint() : -1;
    long topicId = inTopic && isHead ? in.getLong() : 0;
    if (check(in.array(), from, in.position()) != in.getShort()) {
      throw new DamagedException("its header fails its check");
    }
    // Later versions keep these fields and their check, so that new is told from damaged.
    if (version != VERSION) {
      throw new TooNewException("frame format " + version);
    }
    if (flags >= FIRST_UNUSED_FLAG) {
      throw new TooNewException("frame flags " + flags);
    }
    if (bytes > Batch.MAX_BYTES || records > Batch.MAX_RECORDS) {
      throw new DamagedException(
          "its %d records and %d bytes are above the limit".formatted(records, bytes));
    }
    if (spanFirstOffset < 0
        || firstOffset < spanFirstOffset
        || endOffset < firstOffset
        || isHead != (number == 0)
        || (!isHead && (flags & DICTIONARY) != 0)
        || inTopic != (spanId != 0)) {
      throw new DamagedException("its header contradicts itself");
    }
    return new FrameHeader(
        spanId,
        number,
        spanFirstOffset,
        firstOffset,
        endOffset,
        maxTime,
        records,
        bytes,
        (flags & STORED) != 0,
        (flags & PIECE) != 0,
        isHead ? new Head(codecId, dictionaryId, topicId) : null);
  }

  private static int check(byte[] array, int from, int to) {
    CRC32C crc = new CRC32C();
    crc.update(array, from, to - from);
    return (int) crc.getValue() & 0xFFFF;
  }
}
