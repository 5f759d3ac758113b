package io.walpress.frame;

import io.walpress.codec.Batch;
import io.walpress.codec.ByteReader;
import io.walpress.codec.Bytes;
import io.walpress.codec.Column;
import io.walpress.codec.DamagedException;
import io.walpress.codec.LittleEndian;
import java.util.zip.CRC32C;

/**
 * A stored frame whose header has passed its check. Immutable.
 *
 * <p>Layout: the {@link FrameHeader}; in a topic, the {@link Stamps}; the batch, coded or plain;
 * and a CRC-32C of everything before it followed by the original records. So the checksum vouches
 * for the decoder's work, and for stored bits that the decoder ignores.
 */
public final class Frame {
  /** No frame is longer. */
  public static final int MAX_BYTES = Batch.MAX_BYTES + (1 << 20);

  private final FrameHeader header;
  private final byte[] bytes;
  private final int bodyFrom;
  private final long position;

  private Frame(FrameHeader header, byte[] bytes, int bodyFrom, long position) {
    this.header = header;
    this.bytes = bytes;
    this.bodyFrom = bodyFrom;
    this.position = position;
  }

  /**
   * Reads the header of a frame, whose array it keeps.
   *
   * @param position where it was found: an offset of the compressed topic, or a place in a file
   */
  public static Frame parse(byte[] bytes, long position) {
    try {
      ByteReader in = new ByteReader(bytes, 0, Math.max(0, bytes.length - Integer.BYTES));
      return new Frame(FrameHeader.read(in), bytes, in.position(), position);
    } catch (DamagedException e) {
      throw new DamagedException(
          "the frame at position " + position + " is damaged: " + e.getMessage(), e);
    }
  }

  public FrameHeader header() {
    return header;
  }

  public long position() {
    return position;
  }

  public int storedBytes() {
    return bytes.length;
  }

  /** Names the frame in messages. */
  @Override
  public String toString() {
    return "the frame at position %d (%s %d to %d)"
        .formatted(
            position,
            header.inTopic() ? "offsets" : "bytes",
            header.firstOffset(),
            Math.max(header.firstOffset(), header.endOffset() - 1));
  }

  ByteReader body() {
    return new ByteReader(bytes, bodyFrom, bytes.length - Integer.BYTES);
  }

  boolean matches(Batch batch, Stamps stamps, Bytes scratch) {
    int end = bytes.length - Integer.BYTES;
    return checksum(bytes, end, batch, stamps, scratch) == LittleEndian.getInt(bytes, end);
  }

  static int checksum(byte[] frame, int length, Batch batch, Stamps stamps, Bytes scratch) {
    CRC32C crc = new CRC32C();
    crc.update(frame, 0, length);
    scratch.clear();
    scratch.put(stamps.plain());
    batch.writeLengths(scratch);
    crc.update(scratch.array(), 0, scratch.size());
    for (Column column : batch.columns()) {
      crc.update(column.data().array(), 0, column.data().size());
    }
    return (int) crc.getValue();
  }
}
