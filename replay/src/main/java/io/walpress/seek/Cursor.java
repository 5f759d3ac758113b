package io.walpress.seek;

import io.walpress.codec.DamagedException;
import io.walpress.codec.TooNewException;
import io.walpress.frame.Contexts;
import io.walpress.frame.DecodingPool;
import io.walpress.frame.Dictionary;
import io.walpress.frame.Frame;
import io.walpress.frame.FrameHeader;
import io.walpress.frame.LogRecord;
import io.walpress.frame.SpanFollower;
import io.walpress.topics.Logs;
import io.walpress.topics.TopicNames;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * A reader's place in one partition. It follows frames as they come, passes into the raw topic
 * after the last, and asks its {@link Locator} whenever that does not lead on.
 */
final class Cursor implements SpanFollower.Listener, AutoCloseable {
  /** How often a cursor that is waiting for something out of the ordinary looks again. */
  private static final long RECHECK_MILLIS = 2000;

  private static final long UNKNOWN = -1;

  private enum Source {
    NONE,
    FRAMES,
    RAW
  }

  private final Logs logs;
  private final StoredLog log;
  private final TopicPartition partition;
  private final TopicPartition compressed;
  private final ReadMode mode;
  private final InstantSource clock;
  private final Locator locator;
  private final SpanFollower follower;

  private Source source = Source.NONE;
  private long nextOffset;
  private Logs.@Nullable Slice rawSlice;
  private long refusedOffset = UNKNOWN;
  private @Nullable PartitionException failure;

  // While in frames: the next position to fetch, and the end that was last seen.
  private long position = UNKNOWN;
  private long endPosition;
  private @Nullable Frame frame;
  private @Nullable Frame head;
  private boolean drained;
  private boolean sawEnd;
  private boolean behindHole;
  private long searchedOffset = UNKNOWN;
  private long recheckTime;

  Cursor(
      Logs logs,
      StoredLog log,
      TopicPartition partition,
      ReadMode mode,
      Contexts contexts,
      InstantSource clock) {
    this.logs = logs;
    this.log = log;
    this.partition = partition;
    this.compressed = TopicNames.compressed(partition);
    this.mode = mode;
    this.clock = clock;
    this.locator = new Locator(logs, log, partition, mode);
    this.follower = new SpanFollower(contexts, this::dictionary, this);
    if (mode == ReadMode.LASTING_FRAMES) {
      follower.outlineOnly();
    }
  }

  void decodeAhead(DecodingPool pool) {
    follower.decodeAhead(pool);
  }

  void seek(long offset) {
    nextOffset = offset;
    failure = null;
    rawSlice = null;
    refusedOffset = UNKNOWN;
    behindHole = false;
    locator.moved();
    relocate();
  }

  /** The first offset that has not been handed out. */
  long nextOffset() {
    return nextOffset;
  }

  /** Whether it waits in front of a hole in the frames. */
  boolean isBehindHole() {
    return behindHole;
  }

  /** Whether it has used all the frames that were there when it last searched. */
  boolean hasCaughtUp() {
    return source == Source.RAW || (source == Source.FRAMES && drained && position >= endPosition);
  }

  /** The next chunk, or null if more must be fetched first. A failure stays until the next seek. */
  @Nullable Chunk next() {
    if (failure == null) {
      try {
        return advance();
      } catch (PartitionException e) {
        failure = e;
      } catch (TooNewException | DamagedException e) {
        failure = new PartitionException(partition, String.valueOf(e.getMessage()), e);
      } catch (RuntimeException e) {
        // Kafka failed in the middle of a step, so the next call starts afresh.
        relocate();
        throw e;
      }
    }
    throw failure;
  }

  /** Says what to fetch for it. */
  void want(Map<TopicPartition, Long> wanted) {
    if (source == Source.RAW) {
      wanted.put(partition, nextOffset);
    } else if (source == Source.FRAMES) {
      wanted.put(compressed, position);
    }
  }

  /** Takes what was fetched for it, if anything. */
  void accept(Map<TopicPartition, Logs.Slice> slices) {
    Logs.Slice slice = slices.get(source == Source.RAW ? partition : compressed);
    if (slice == null) {
      return;
    }
    if (slice.outOfRange() && mode == ReadMode.LASTING_FRAMES) {
      failure = new FramesGoneException(partition, position);
    } else if (slice.outOfRange()) {
      refusedOffset = source == Source.RAW ? nextOffset : UNKNOWN;
      relocate();
    } else if (source == Source.RAW) {
      rawSlice = slice;
    } else {
      try {
        // A damaged header blocks the follower, and the search that follows names it.
        FrameLog.parse(slice, damage -> behindHole = true).forEach(follower::add);
        position = slice.next();
        drained = false;
      } catch (TooNewException e) {
        failure = new PartitionException(partition, String.valueOf(e.getMessage()), e);
      }
    }
  }

  long memoryBytes() {
    return follower.memoryBytes();
  }

  /** Gives up its decoders and frames. It finds its way back when there is more to read. */
  void rest() {
    if (source == Source.FRAMES && !drained) {
      relocate();
    }
    follower.close();
    frame = null;
    head = null;
  }

  private @Nullable Chunk advance() {
    while (true) {
      if (source == Source.NONE) {
        locate();
      }
      Chunk chunk = source == Source.RAW ? nextRaw() : nextFromFrames();
      if (chunk != null) {
        nextOffset = chunk.nextOffset();
        return chunk;
      }
      if (source != Source.NONE) {
        return null;
      }
    }
  }

  private void locate() {
    Locator.Place place = locator.locate(nextOffset, refusedOffset == nextOffset);
    follower.seek(nextOffset);
    searchedOffset = nextOffset;
    recheckTime = clock.millis() + RECHECK_MILLIS;
    behindHole = false;
    drained = false;
    source = Source.FRAMES;
    if (place instanceof Locator.InFrames span) {
      span.frames().forEach(follower::add);
      position = span.frames().get(span.frames().size() - 1).position() + 1;
      endPosition = span.endPosition();
      // Should these frames fail, the search is repeated without them.
      searchedOffset = UNKNOWN;
    } else if (place instanceof Locator.NotYet wait) {
      position = position == UNKNOWN ? wait.hintPosition() : position;
      endPosition = position;
      behindHole = wait.behindHole();
    } else {
      enterRaw();
    }
  }

  private @Nullable Chunk nextFromFrames() {
    List<LogRecord> records = follower.next();
    if (records != null) {
      return new Chunk(partition, records, follower.nextOffset(), frame, head);
    }
    drained = true;
    behindHole |= follower.isBlocked();
    boolean due = clock.millis() >= recheckTime;
    if (behindHole && (searchedOffset != nextOffset || follower.missedCover() || due)) {
      source = Source.NONE;
    } else if (mode != ReadMode.LASTING_FRAMES && position >= endPosition && (due || !sawEnd)) {
      leaveFrames(due);
    }
    return null;
  }

  /** At what was the last frame: goes on with newer frames, or else in the raw topic. */
  private void leaveFrames(boolean due) {
    endPosition = logs.range(compressed).end();
    if (position < endPosition) {
      return;
    }
    sawEnd = true;
    if (mode == ReadMode.ALL) {
      if (locator.isRawTopic()) {
        enterRaw();
        return;
      }
      locator.checkNotRecreated();
    }
    if (due) {
      // Nothing later shows that the last frames are lost or damaged; only a search does.
      recheckTime = clock.millis() + RECHECK_MILLIS;
      source = searchedOffset == nextOffset ? source : Source.NONE;
    }
  }

  private void enterRaw() {
    source = Source.RAW;
    follower.close();
    frame = null;
    head = null;
    logs.release(compressed);
  }

  private @Nullable Chunk nextRaw() {
    Logs.Slice slice = rawSlice;
    rawSlice = null;
    if (slice == null) {
      if (nextOffset == 0 && clock.millis() >= recheckTime) {
        // An empty raw topic may be a mirror's, whose catalog had not arrived.
        recheckTime = clock.millis() + RECHECK_MILLIS;
        log.catalog().refresh();
        if (!locator.isRawTopic()) {
          relocate();
        }
      }
      return null;
    }
    Logs.Topic raw = logs.describe(partition.topic());
    if (raw == null || !locator.isRawTopic()) {
      relocate();
      return null;
    }
    locator.reading(raw.id());
    return new Chunk(partition, slice.records(), slice.next(), null, null);
  }

  private void relocate() {
    source = Source.NONE;
    position = UNKNOWN;
    follower.close();
  }

  private Dictionary dictionary(int id) {
    if (mode == ReadMode.LASTING_FRAMES && log.dictionaries().isWithdrawn(id)) {
      throw new DamagedException("its dictionary " + Dictionary.name(id) + " is withdrawn");
    }
    return log.dictionaries().get(id);
  }

  @Override
  public void used(Frame usedFrame, Frame usedHead) {
    FrameHeader.Head span = usedHead.header().head();
    if (span != null) {
      locator.reading(span.topicId());
    }
    frame = usedFrame;
    head = usedHead;
    if (usedFrame.header().endOffset() > nextOffset) {
      locator.moved();
      behindHole = false;
      sawEnd = false;
      recheckTime = clock.millis() + RECHECK_MILLIS;
    }
  }

  @Override
  public void failed(Frame failedFrame, DamagedException cause) {
    locator.failed(failedFrame, cause);
  }

  @Override
  public void close() {
    follower.close();
    logs.release(partition);
    logs.release(compressed);
  }
}
