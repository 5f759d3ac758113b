package io.walpress.seek;

import static java.util.Objects.requireNonNull;

import io.walpress.frame.Contexts;
import io.walpress.frame.DecodingPool;
import io.walpress.topics.Logs;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Reads any partitions from any offsets: each offset once and in order, or an exception that says
 * which cannot be read. It decodes one frame for each chunk that is asked of it. For one thread at
 * a time. It streams through its {@link Logs}, which it neither shares with another reader that is
 * polling nor closes.
 */
public final class LogReader implements AutoCloseable {
  /** What all partitions' decoders and fetched frames may hold, heap and native. */
  public static final long DEFAULT_BUDGET_BYTES = 128 << 20;

  /** Waiting cursors are looked after at least this often. */
  private static final Duration MAX_WAIT = Duration.ofMillis(500);

  private final Logs logs;
  private final ReadMode mode;
  private final long budgetBytes;
  private final InstantSource clock;
  private final Contexts contexts = new Contexts();
  private final Map<String, StoredLog> storedLogs = new HashMap<>();

  /** The one that gave a chunk longest ago first. */
  private final Map<TopicPartition, Cursor> cursors = new LinkedHashMap<>();

  private final Set<TopicPartition> paused = new HashSet<>();
  private @Nullable TopicPartition current;
  private @Nullable DecodingPool pool;

  public LogReader(Logs logs) {
    this(logs, ReadMode.ALL, DEFAULT_BUDGET_BYTES, InstantSource.system());
  }

  public LogReader(Logs logs, ReadMode mode, long budgetBytes, InstantSource clock) {
    this.logs = logs;
    this.mode = mode;
    this.budgetBytes = budgetBytes;
    this.clock = clock;
  }

  /** Before the first seek: lets it decode ahead on two more threads, if its budget has room. */
  public LogReader decodingAhead() {
    pool = budgetBytes >= DecodingPool.MEMORY_BYTES ? new DecodingPool() : null;
    return this;
  }

  public Logs logs() {
    return logs;
  }

  public StoredLog log(String topic) {
    return storedLogs.computeIfAbsent(topic, name -> new StoredLog(logs, name));
  }

  /** Begins to read the partition at that offset, or goes on there. The work is left to a poll. */
  public void seek(TopicPartition partition, long offset) {
    cursors.computeIfAbsent(partition, this::newCursor).seek(offset);
  }

  private Cursor newCursor(TopicPartition partition) {
    Cursor cursor = new Cursor(logs, log(partition.topic()), partition, mode, contexts, clock);
    if (pool != null) {
      cursor.decodeAhead(pool);
    }
    return cursor;
  }

  /** Stops reading the partition. */
  public void drop(TopicPartition partition) {
    Cursor cursor = cursors.remove(partition);
    if (cursor != null) {
      cursor.close();
    }
    paused.remove(partition);
  }

  /** Keeps the partition's place, and hands out nothing of it while {@code pause} holds. */
  public void setPaused(TopicPartition partition, boolean pause) {
    if (pause) {
      paused.add(partition);
    } else {
      paused.remove(partition);
    }
  }

  /** Whether the partition's reader waits in front of a hole, with later frames behind it. */
  public boolean isBehindHole(TopicPartition partition) {
    Cursor cursor = cursors.get(partition);
    return cursor != null && cursor.isBehindHole();
  }

  /** Whether the partition's reader has used the frames that were there when it last searched. */
  public boolean hasCaughtUp(TopicPartition partition) {
    Cursor cursor = cursors.get(partition);
    return cursor != null && cursor.hasCaughtUp();
  }

  /**
   * The next chunk of some partition, or null if there was none in time. A search for an offset is
   * not cut short by the timeout.
   *
   * @throws PartitionException again and again, until that partition is sought, paused or dropped
   */
  public @Nullable Chunk poll(Duration timeout) {
    long start = clock.millis();
    Chunk chunk = nextFetched();
    for (Duration left = timeout; chunk == null; ) {
      fetch(left.compareTo(MAX_WAIT) < 0 ? left : MAX_WAIT);
      chunk = nextFetched();
      left = timeout.minusMillis(clock.millis() - start);
      if (left.isNegative() || left.isZero()) {
        break;
      }
    }
    return chunk;
  }

  /** Stays with one partition while it has fetched frames, so that few spans are open at once. */
  private @Nullable Chunk nextFetched() {
    Chunk chunk = current == null ? null : nextOf(current);
    if (chunk != null) {
      return chunk;
    }
    current = null;
    for (TopicPartition partition : List.copyOf(cursors.keySet())) {
      chunk = nextOf(partition);
      if (chunk != null) {
        current = partition;
        Cursor cursor = cursors.remove(partition);
        keepToBudget();
        cursors.put(partition, requireNonNull(cursor));
        return chunk;
      }
    }
    return null;
  }

  private @Nullable Chunk nextOf(TopicPartition partition) {
    Cursor cursor = cursors.get(partition);
    return cursor == null || paused.contains(partition) ? null : cursor.next();
  }

  private void fetch(Duration timeout) {
    Map<TopicPartition, Long> wanted = new HashMap<>();
    List<Cursor> waiting = new ArrayList<>();
    cursors.forEach((partition, cursor) -> {
      if (!paused.contains(partition)) {
        cursor.want(wanted);
        waiting.add(cursor);
      }
    });
    Map<TopicPartition, Logs.Slice> slices = logs.poll(wanted, timeout);
    waiting.forEach(cursor -> cursor.accept(slices));
  }

  private void keepToBudget() {
    long excess = -budgetBytes;
    for (Cursor cursor : cursors.values()) {
      excess += cursor.memoryBytes();
    }
    for (Cursor cursor : cursors.values()) {
      if (excess <= 0) {
        return;
      }
      excess -= cursor.memoryBytes();
      cursor.rest();
    }
  }

  @Override
  public void close() {
    List.copyOf(cursors.keySet()).forEach(this::drop);
    contexts.close();
    if (pool != null) {
      pool.close();
    }
  }
}
