package io.walpress.catalog;

import io.walpress.codec.ByteReader;
import io.walpress.codec.Bytes;
import io.walpress.frame.Frame;
import java.util.List;

/**
 * A partition's mark, with all that a keeper needs to go on from it.
 *
 * @param topicId the raw topic that the offsets belong to
 * @param origin where the raw partition began when it was first compressed
 * @param offset every frame below it has been read back, decoded and found contiguous, but for
 *     recorded {@link Gap}s
 * @param lastFrame the one of those frames that has the highest position
 * @param maxTime the highest timestamp below the mark, or -1
 * @param openExtents the WAL below the mark that no closed extent holds
 * @param history where the mark stood at some earlier times, oldest first, and last where it stands
 */
public record Mark(
    long topicId,
    long origin,
    long offset,
    LastFrame lastFrame,
    long maxTime,
    Totals totals,
    List<WalExtent> openExtents,
    List<Passed> history) {

  /** Named by partition, {@link #block} and keeper, so that no keeper overwrites a higher mark. */
  public static final EntryKind<Mark> KIND = new EntryKind<>("mark", Mark::write, Mark::read);

  /** Where a frame lies, and what tells it from another that has taken its place. */
  public record LastFrame(long position, long spanId, long number) {
    public static final LastFrame NONE = new LastFrame(-1, 0, 0);

    public static LastFrame of(Frame frame) {
      return new LastFrame(frame.position(), frame.header().spanId(), frame.header().number());
    }

    /** Whether that is its writer's next frame, in the next position. A loss would shift it. */
    public boolean isFollowedBy(Frame frame) {
      return frame.position() == position + 1
          && (has(frame, spanId, number + 1) || has(frame, spanId + 1, 0));
    }

    /** Whether that is another frame in this one's position. */
    public boolean isReplacedBy(Frame frame) {
      return frame.position() == position && !has(frame, spanId, number);
    }

    /** Not the record's equals, through which Java 17 would keep an old job's class loader. */
    private static boolean has(Frame frame, long spanId, long number) {
      return frame.header().spanId() == spanId && frame.header().number() == number;
    }
  }

  /** What the mark has passed since its origin, trimmed or not. */
  public record Totals(long records, long rawBytes, long storedBytes, long spans) {
    public static final Totals NONE = new Totals(0, 0, 0, 0);

    public Totals plus(Totals more) {
      return new Totals(
          records + more.records,
          rawBytes + more.rawBytes,
          storedBytes + more.storedBytes,
          spans + more.spans);
    }
  }

  /** The mark had reached {@code offset} by {@code time}. */
  public record Passed(long offset, long time) {}

  public static Mark atOrigin(long topicId, long origin) {
    return new Mark(topicId, origin, origin, LastFrame.NONE, -1, Totals.NONE, List.of(), List.of());
  }

  /**
   * The run of offsets that it lies in. An entry of a lower block than some other mark's can be
   * deleted safely: even if its keeper is raising it at that moment, it stays the lower one.
   */
  public long block() {
    return offset >> 12;
  }

  /** An offset that the mark had reached by then. */
  public long passedBy(long time) {
    return history.stream()
        .filter(passed -> passed.time() <= time)
        .mapToLong(Passed::offset)
        .max()
        .orElse(origin);
  }

  private void write(Bytes out) {
    out.putLong(topicId);
    out.putVarint(origin);
    out.putVarint(offset);
    out.putSignedVarint(lastFrame.position());
    out.putLong(lastFrame.spanId());
    out.putVarint(lastFrame.number());
    out.putSignedVarint(maxTime);
    out.putVarint(totals.records());
    out.putVarint(totals.rawBytes());
    out.putVarint(totals.storedBytes());
    out.putVarint(totals.spans());
    EntryKind.putList(openExtents, WalExtent::write, out);
    EntryKind.putList(
        history,
        (passed, to) -> {
          to.putVarint(passed.offset());
          to.putVarint(passed.time());
        },
        out);
  }

  private static Mark read(ByteReader in) {
    return new Mark(
        in.getLong(),
        in.getVarint(),
        in.getVarint(),
        new LastFrame(in.getSignedVarint(), in.getLong(), in.getVarint()),
        in.getSignedVarint(),
        new Totals(in.getVarint(), in.getVarint(), in.getVarint(), in.getVarint()),
        EntryKind.getList(in, WalExtent::read),
        EntryKind.getList(in, from -> new Passed(from.getVarint(), from.getVarint())));
  }
}
