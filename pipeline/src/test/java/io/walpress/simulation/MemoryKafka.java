package io.walpress.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.walpress.frame.LogRecord;
import io.walpress.topics.Logs;
import io.walpress.topics.UnavailableException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.apache.kafka.common.TopicPartition;

/**
 * A cluster and its clock, in memory. Before each call it lets the schedule act, so that others get
 * in between any two calls, and a caller can fail or die at any of them.
 */
final class MemoryKafka implements Logs, InstantSource {
  static final long TOPIC_ID = 77;

  static final class Partition {
    final TreeMap<Long, LogRecord> records = new TreeMap<>();
    long start;
    long end;

    void append(byte[] key, byte[] value) {
      records.put(end, new LogRecord(end, 0, LogRecord.TimeType.CREATE, key, List.of(), value));
      end++;
    }

    void deleteBefore(long offset) {
      start = Math.max(start, offset);
      records.headMap(start).clear();
    }

    /** As a broker that loses its last writes. */
    void truncate(long offset) {
      end = offset;
      start = Math.min(start, end);
      records.tailMap(end).clear();
    }
  }

  private final Map<TopicPartition, Partition> partitions = new HashMap<>();
  private final Random random;
  private final int partitionCount;
  private final Runnable beforeCall;
  long now = 1_000_000;
  boolean refusesPuts;
  Runnable afterPoll = () -> {};

  MemoryKafka(Random random, int partitionCount, Runnable beforeCall) {
    this.random = random;
    this.partitionCount = partitionCount;
    this.beforeCall = beforeCall;
  }

  Partition partition(TopicPartition name) {
    return partitions.computeIfAbsent(name, _ -> new Partition());
  }

  static UnavailableException outage() {
    return new UnavailableException("simulated outage", null);
  }

  @Override
  public Instant instant() {
    return Instant.ofEpochMilli(now);
  }

  @Override
  public Topic describe(String topic) {
    return new Topic(TOPIC_ID, partitionCount);
  }

  @Override
  public Range range(TopicPartition name) {
    beforeCall.run();
    return new Range(partition(name).start, partition(name).end);
  }

  @Override
  public Slice read(TopicPartition name, long offset) {
    beforeCall.run();
    Slice slice = slice(partition(name), offset);
    if (slice == null) {
      throw new AssertionError("a read at the end of " + name + " would wait");
    }
    return slice;
  }

  @Override
  public Map<TopicPartition, Slice> poll(Map<TopicPartition, Long> wanted, Duration timeout) {
    beforeCall.run();
    Map<TopicPartition, Slice> slices = new HashMap<>();
    wanted.forEach(
        (name, offset) -> slices.compute(name, (key, none) -> slice(partition(name), offset)));
    now += slices.isEmpty() ? timeout.toMillis() : 0;
    afterPoll.run();
    return slices;
  }

  private Slice slice(Partition partition, long offset) {
    if (offset < partition.start || offset > partition.end) {
      return Slice.outOfRange(offset);
    }
    long next = Math.min(partition.end, offset + 1 + random.nextInt(12));
    return next == offset
        ? null
        : new Slice(new ArrayList<>(partition.records.subMap(offset, next).values()), next, false);
  }

  @Override
  public Long offsetForTime(TopicPartition name, long time) {
    beforeCall.run();
    return partition(name).records.values().stream()
        .filter(record -> record.timestamp() >= time)
        .map(LogRecord::offset)
        .findFirst()
        .orElse(null);
  }

  @Override
  public void put(TopicPartition name, Map<String, byte[]> entries) {
    if (refusesPuts) {
      throw outage();
    }
    // In any order, since a failure may keep any of them. The last call loses the answer.
    List<String> keys = new ArrayList<>(entries.keySet());
    Collections.shuffle(keys, random);
    for (String key : keys) {
      beforeCall.run();
      partition(name).append(key.getBytes(UTF_8), entries.get(key));
    }
    beforeCall.run();
  }

  @Override
  public void deleteBefore(Map<TopicPartition, Long> offsets) {
    beforeCall.run();
    offsets.forEach((name, offset) -> partition(name).deleteBefore(offset));
  }

  @Override
  public void release(TopicPartition name) {}

  @Override
  public void wakeup() {}

  @Override
  public void close() {}
}
