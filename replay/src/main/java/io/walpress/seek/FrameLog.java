package io.walpress.seek;

import io.walpress.catalog.Mark;
import io.walpress.codec.DamagedException;
import io.walpress.frame.Frame;
import io.walpress.frame.FrameHeader;
import io.walpress.frame.LogRecord;
import io.walpress.topics.Logs;
import io.walpress.topics.TopicNames;
import io.walpress.topics.UnavailableException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * The frames that a partition held when this was made, by <em>position</em>: their offset in the
 * compressed topic. For one thread at a time.
 */
public final class FrameLog {
  private final Logs logs;
  private final TopicPartition partition;
  private final Consumer<DamagedException> onDamage;
  private final long end;
  private long start;

  /** Frames in the order of their positions, and where to read on. */
  public record Page(List<Frame> frames, long nextPosition) {}

  /**
   * Where bisection ended. Frames are only roughly in order, so this is a hint.
   *
   * @param before the last frame seen that came before the target
   * @param frame the frame at {@code position}, or null if all came before the target
   */
  record Hint(long position, @Nullable Frame before, @Nullable Frame frame) {}

  /**
   * Looks at the partition.
   *
   * @param raw the partition of the raw topic
   * @param floor frames below this position count as deleted
   * @param onDamage hears of each record that is no frame, which is then passed over
   */
  public FrameLog(Logs logs, TopicPartition raw, long floor, Consumer<DamagedException> onDamage) {
    this.logs = logs;
    this.partition = TopicNames.compressed(raw);
    this.onDamage = onDamage;
    Logs.Range range = logs.range(partition);
    this.end = range.end();
    this.start = Math.min(end, Math.max(floor, range.start()));
  }

  public long start() {
    return start;
  }

  public long end() {
    return end;
  }

  /** Shows the visitor each frame in that range of positions, for as long as it returns true. */
  public void scan(long from, long to, Predicate<Frame> visitor) {
    for (long position = Math.max(from, start); position < Math.min(to, end); ) {
      Page page = page(position);
      for (Frame frame : page.frames()) {
        if (frame.position() >= Math.min(to, end) || !visitor.test(frame)) {
          return;
        }
      }
      position = page.nextPosition();
    }
  }

  /** The first frame that begins a span, if any does. */
  public @Nullable Frame firstHead() {
    return first(header -> header.number() == 0);
  }

  /** The first frame that passes the test, found by reading all before it. */
  public @Nullable Frame first(Predicate<FrameHeader> test) {
    List<Frame> found = new ArrayList<>();
    scan(start, end, frame -> !(test.test(frame.header()) && found.add(frame)));
    return found.isEmpty() ? null : found.get(0);
  }

  /**
   * Whether Kafka has lost that frame, as against trimmed or damaged it. Kafka loses only a
   * partition's last records, so a frame that is not lost vouches for all before it.
   */
  public boolean hasLost(Mark.LastFrame known) {
    long position = known.position();
    if (position < start || position >= end) {
      return position >= end;
    }
    Logs.Slice slice = logs.read(partition, position);
    if (slice.outOfRange()) {
      throw new UnavailableException(partition + " changed while it was read", null);
    }
    return parse(slice, onDamage).stream().anyMatch(known::isReplacedBy);
  }

  public @Nullable Frame last() {
    return bisect(header -> -1).before();
  }

  /**
   * Finds the first frame that does not come before a target.
   *
   * @param comparison below 0 for a frame before the target, 0 for one that will do, else above
   */
  Hint bisect(ToIntFunction<FrameHeader> comparison) {
    long low = start;
    long high = end;
    Frame before = null;
    Frame found = null;
    // The last frame goes first, since many seeks are for the tail.
    for (long middle = high - 1; low < high; middle = low + (high - low) / 2) {
      Page page = page(middle);
      boolean sawEarlier = false;
      for (Frame frame : page.frames()) {
        if (frame.position() >= high) {
          break;
        }
        int order = comparison.applyAsInt(frame.header());
        if (order < 0) {
          before = frame;
          sawEarlier = true;
        } else if (order == 0 || sawEarlier) {
          return new Hint(frame.position(), before, frame);
        } else {
          found = frame;
          break;
        }
      }
      if (sawEarlier) {
        low = page.nextPosition();
      } else {
        high = middle;
        low = Math.max(low, start);
      }
    }
    return new Hint(found == null ? Math.max(start, high) : found.position(), before, found);
  }

  /** Some frames from a position below the end on. */
  public Page page(long position) {
    Logs.Slice slice = logs.read(partition, position);
    if (slice.outOfRange()) {
      // A trim has overtaken us.
      start = Math.min(end, Math.max(position + 1, logs.range(partition).start()));
      return new Page(List.of(), start);
    }
    return new Page(parse(slice, onDamage), slice.next());
  }

  static List<Frame> parse(Logs.Slice slice, Consumer<DamagedException> onDamage) {
    List<Frame> frames = new ArrayList<>(slice.records().size());
    for (LogRecord record : slice.records()) {
      try {
        Frame frame =
            Frame.parse(record.value() == null ? new byte[0] : record.value(), record.offset());
        if (!frame.header().inTopic()) {
          throw new DamagedException(frame + " belongs to a file");
        }
        frames.add(frame);
      } catch (DamagedException e) {
        onDamage.accept(e);
      }
    }
    return frames;
  }
}
