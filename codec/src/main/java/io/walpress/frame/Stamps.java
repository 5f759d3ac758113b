package io.walpress.frame;

import com.github.luben.zstd.Zstd;
import io.walpress.codec.ByteReader;
import io.walpress.codec.Bytes;
import io.walpress.codec.DamagedException;
import io.walpress.frame.LogRecord.TimeType;
import java.util.Arrays;

/**
 * The offsets and times of a frame's records. For one thread at a time.
 *
 * <p>The plain form has runs of consecutive offsets with one time type, each as two varints: the
 * offsets skipped before it, and its length * 4 + the type. Then comes each timestamp as a signed
 * varint against the one before, the first against the header's highest time. It is stored behind a
 * varint of its stored size * 2, plus 1 if that is a Zstandard frame.
 */
final class Stamps {
  /** Two varints for a run of one, and one for a time. */
  static final int MAX_BYTES_PER_RECORD = 21;

  /** Below this, zstd's own header outweighs what it saves. */
  private static final int MIN_BYTES_TO_PACK = 48;

  private static final TimeType[] TYPES = TimeType.values();

  private final Bytes plain = new Bytes();
  private long[] offsets = new long[0];
  private long[] times = new long[0];
  private byte[] types = new byte[0];
  private int count;

  void add(long offset, long time, TimeType type) {
    if (count == offsets.length) {
      int room = count * 2 + 8;
      offsets = Arrays.copyOf(offsets, room);
      times = Arrays.copyOf(times, room);
      types = Arrays.copyOf(types, room);
    }
    offsets[count] = offset;
    times[count] = time;
    types[count++] = (byte) type.ordinal();
  }

  long offset(int index) {
    return offsets[index];
  }

  long time(int index) {
    return times[index];
  }

  TimeType type(int index) {
    return TYPES[types[index]];
  }

  /** The plain form, as last written or read. */
  Bytes plain() {
    return plain;
  }

  void clear() {
    count = 0;
    plain.clear();
  }

  long memoryBytes() {
    return plain.memoryBytes() + (2L * Long.BYTES + 1) * offsets.length;
  }

  void write(FrameHeader header, Bytes out) {
    long expected = header.firstOffset();
    for (int from = 0, to; from < count; from = to) {
      to = from + 1;
      while (to < count && offsets[to] == offsets[to - 1] + 1 && types[to] == types[from]) {
        to++;
      }
      plain.putVarint(offsets[from] - expected);
      plain.putVarint((to - from) * 4L + types[from]);
      expected = offsets[to - 1] + 1;
    }
    for (int i = 0; i < count; i++) {
      plain.putSignedVarint(times[i] - (i == 0 ? header.maxTime() : times[i - 1]));
    }
    byte[] unpacked = plain.toArray();
    byte[] packed = unpacked.length < MIN_BYTES_TO_PACK ? unpacked : Zstd.compress(unpacked, 1);
    boolean isPacked = packed.length < unpacked.length;
    out.putVarint(isPacked ? packed.length * 2L + 1 : unpacked.length * 2L);
    out.put(isPacked ? packed : unpacked);
  }

  void read(FrameHeader header, ByteReader stored) {
    int records = header.records();
    int maxBytes = records * MAX_BYTES_PER_RECORD;
    int code = stored.getCount(maxBytes * 2 + 1);
    byte[] bytes = stored.getBytes(code / 2);
    plain.put(code % 2 == 0 ? bytes : Zstd.decompress(bytes, maxBytes));
    ByteReader in = new ByteReader(plain.array(), 0, plain.size());
    // A piece accounts for no offsets: its record's lies at or past the frame's end.
    long limit = header.piece() ? Long.MAX_VALUE : header.endOffset();
    long offset = header.firstOffset();
    while (count < records) {
      long skipped = in.getVarint();
      int run = in.getCount((records - count) * 4 + TYPES.length - 1);
      if (skipped < 0 || skipped > limit - offset - run / 4) {
        throw new DamagedException("a record lies outside its range");
      }
      offset += skipped;
      for (int i = 0; i < run / 4; i++) {
        add(offset++, 0, TYPES[run % 4]);
      }
    }
    for (int i = 0; i < count; i++) {
      times[i] = in.getSignedVarint() + (i == 0 ? header.maxTime() : times[i - 1]);
    }
  }
}
