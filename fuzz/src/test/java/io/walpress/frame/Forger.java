package io.walpress.frame;

import io.walpress.codec.Batch;
import io.walpress.codec.ByteReader;
import io.walpress.codec.Bytes;
import io.walpress.codec.DamagedException;
import io.walpress.codec.LittleEndian;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;

/**
 * Gives any frames the checksums that they would need, so that what lies behind those is reached. A
 * draft of a frame is its header and its body, each behind a varint length and without its check.
 */
public final class Forger {
  private static final int CHECK_BYTES = 2;

  /** Each frame's checksum costs a decoding of its span so far. */
  private static final int MAX_FRAMES = 8;

  private Forger() {}

  /** Appends the draft of a sound frame. */
  public static void draft(byte[] frame, Bytes out) {
    ByteReader body = Frame.parse(frame, 0).body();
    out.putVarint(body.position() - CHECK_BYTES);
    out.put(frame, 0, body.position() - CHECK_BYTES);
    out.putVarint(body.remaining());
    out.put(frame, body.position(), body.remaining());
  }

  /** A frame whose header passes its check. */
  public static byte[] frame(byte[] header, byte[] body) {
    CRC32C crc = new CRC32C();
    crc.update(header);
    Bytes frame = new Bytes();
    frame.put(header);
    frame.putShort((int) crc.getValue());
    frame.put(body);
    frame.putInt(0);
    return frame.toArray();
  }

  /** Turns the drafts into frames, all of which pass their checks if they decode at all. */
  public static List<byte[]> frames(ByteReader drafts, Contexts contexts) {
    List<byte[]> frames = new ArrayList<>();
    List<Frame> span = new ArrayList<>();
    while (drafts.remaining() > 0 && frames.size() < MAX_FRAMES) {
      byte[] bytes = frame(part(drafts), part(drafts));
      Frame frame = Frame.parse(bytes, frames.size());
      if (frame.header().number() == 0) {
        span.clear();
      }
      span.add(frame);
      seal(span, bytes, contexts);
      frames.add(bytes);
    }
    return frames;
  }

  /** Bytes behind a varint length, or as many as there are. */
  public static byte[] part(ByteReader in) {
    return in.getBytes(Math.min(in.getCount(Integer.MAX_VALUE), in.remaining()));
  }

  private static void seal(List<Frame> span, byte[] last, Contexts contexts) {
    try (SpanDecoder decoder = new SpanDecoder(contexts, Dictionary.NONE, span.get(0))) {
      Batch batch = new Batch();
      try {
        span.forEach(frame -> decoder.decode(frame, batch));
      } catch (DamagedException e) {
        if (e.getMessage().endsWith("fails its checksum")) {
          int end = last.length - Integer.BYTES;
          LittleEndian.putInt(
              last, end, Frame.checksum(last, end, batch, decoder.stamps(), new Bytes()));
        }
      }
    }
  }
}
