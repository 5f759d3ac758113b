package io.walpress.consumer;

import io.walpress.frame.LogRecord;
import io.walpress.seek.Chunk;
import io.walpress.seek.LogReader;
import io.walpress.seek.OutsideLogException;
import io.walpress.seek.PartitionException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.NoOffsetForPartitionException;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** A consumer's partitions: where it stands in each, and the records that come next. */
final class Assignment<K, V> implements AutoCloseable {
  /** A poll that holds this much asks for no more frames, as a fetch of Kafka's would not. */
  private static final long ENOUGH_BYTES = 1 << 20;

  private static final long UNKNOWN = -1;

  private static final class Place {
    final ArrayDeque<LogRecord> decoded = new ArrayDeque<>();
    long position = UNKNOWN;

    /** The position once {@code decoded} is used up, which is past any holes after it. */
    long decodedEnd;

    /** How to find an unknown position; null to go by the group's commit. */
    @Nullable ToLongFunction<TopicPartition> reset;

    boolean paused;
  }

  private final LogReader reader;
  private final Deserializers<K, V> deserializers;
  private final int maxRecords;
  private final @Nullable ToLongFunction<TopicPartition> autoReset;
  private final Function<Set<TopicPartition>, Map<TopicPartition, OffsetAndMetadata>> committed;
  private final Map<TopicPartition, Place> places = new LinkedHashMap<>();

  /**
   * Starts with no partitions.
   *
   * @param autoReset what {@code auto.offset.reset} says, or null for none
   */
  Assignment(
      LogReader reader,
      Deserializers<K, V> deserializers,
      int maxRecords,
      @Nullable ToLongFunction<TopicPartition> autoReset,
      Function<Set<TopicPartition>, Map<TopicPartition, OffsetAndMetadata>> committed) {
    this.reader = reader;
    this.deserializers = deserializers;
    this.maxRecords = maxRecords;
    this.autoReset = autoReset;
    this.committed = committed;
  }

  boolean isEmpty() {
    return places.isEmpty();
  }

  /** Makes these the partitions. Those that stay keep their place. */
  void set(Collection<TopicPartition> partitions) {
    Set<TopicPartition> gone = new HashSet<>(places.keySet());
    partitions.forEach(gone::remove);
    remove(gone);
    partitions.forEach(partition -> places.putIfAbsent(partition, new Place()));
  }

  void remove(Collection<TopicPartition> partitions) {
    partitions.forEach(places::remove);
    partitions.forEach(reader::drop);
  }

  void seek(TopicPartition partition, long offset) {
    if (offset < 0) {
      throw new IllegalArgumentException("seek offset must not be a negative number");
    }
    Place place = place(partition);
    place.decoded.clear();
    place.position = offset;
    reader.seek(partition, offset);
    reader.setPaused(partition, place.paused);
  }

  /** Has the position found in that way when it is next needed. No partitions means all. */
  void reset(Collection<TopicPartition> partitions, ToLongFunction<TopicPartition> how) {
    for (TopicPartition partition : partitions.isEmpty() ? places.keySet() : partitions) {
      Place place = place(partition);
      place.decoded.clear();
      place.position = UNKNOWN;
      place.reset = how;
      reader.drop(partition);
    }
  }

  long position(TopicPartition partition) {
    Place place = place(partition);
    if (place.position == UNKNOWN) {
      findPositions();
    }
    return place.position;
  }

  /** The positions that are known, as a commit takes them. */
  Map<TopicPartition, OffsetAndMetadata> positions() {
    Map<TopicPartition, OffsetAndMetadata> positions = new HashMap<>();
    places.forEach((partition, place) -> {
      if (place.position != UNKNOWN) {
        positions.put(partition, new OffsetAndMetadata(place.position));
      }
    });
    return positions;
  }

  void setPaused(Collection<TopicPartition> partitions, boolean paused) {
    for (TopicPartition partition : partitions) {
      place(partition).paused = paused;
      reader.setPaused(partition, paused);
    }
  }

  Set<TopicPartition> paused() {
    Set<TopicPartition> paused = new HashSet<>(places.keySet());
    paused.removeIf(partition -> !place(partition).paused);
    return paused;
  }

  /** The records that are there, or come within the wait. A failure moves no position. */
  ConsumerRecords<K, V> poll(Duration wait) {
    findPositions();
    decodeEnough(wait);
    Map<TopicPartition, List<ConsumerRecord<K, V>>> records = new HashMap<>();
    Map<TopicPartition, OffsetAndMetadata> nextOffsets = new HashMap<>();
    int room = maxRecords;
    for (Map.Entry<TopicPartition, Place> entry : places.entrySet()) {
      Place place = entry.getValue();
      if (room > 0 && !place.paused && !place.decoded.isEmpty()) {
        List<ConsumerRecord<K, V>> taken = take(entry.getKey(), place, room, records.isEmpty());
        if (!taken.isEmpty()) {
          records.put(entry.getKey(), taken);
          nextOffsets.put(entry.getKey(), new OffsetAndMetadata(place.position));
          room -= taken.size();
        }
      }
    }
    return new ConsumerRecords<>(records, nextOffsets);
  }

  /** Decodes only when nothing is left over, so no partition waits for long behind another. */
  private void decodeEnough(Duration wait) {
    if (places.values().stream().anyMatch(place -> !place.paused && !place.decoded.isEmpty())) {
      return;
    }
    int records = 0;
    long bytes = 0;
    while (records < maxRecords && bytes < ENOUGH_BYTES) {
      Chunk chunk;
      try {
        chunk = reader.poll(records == 0 ? wait : Duration.ZERO);
      } catch (PartitionException e) {
        // It will be thrown again, once what came before it has been handed out.
        if (records == 0) {
          resetOrThrow(e);
        }
        return;
      }
      if (chunk == null) {
        return;
      }
      Place place = place(chunk.partition());
      place.decoded.addAll(chunk.records());
      place.decodedEnd = chunk.nextOffset();
      place.position = place.decoded.isEmpty() ? chunk.nextOffset() : place.position;
      records += chunk.records().size();
      bytes += chunk.records().stream().mapToLong(LogRecord::bytes).sum();
    }
  }

  private void resetOrThrow(PartitionException failure) {
    if (!(failure instanceof OutsideLogException outside)) {
      throw failure;
    }
    if (autoReset == null) {
      throw new OffsetOutOfRangeException(
          outside.getMessage(), Map.of(outside.partition(), outside.offset()));
    }
    reset(List.of(outside.partition()), autoReset);
  }

  private List<ConsumerRecord<K, V>> take(
      TopicPartition partition, Place place, int room, boolean mayFail) {
    List<ConsumerRecord<K, V>> taken = new ArrayList<>();
    try {
      while (taken.size() < room && !place.decoded.isEmpty()) {
        taken.add(deserializers.convert(partition, place.decoded.element()));
        long next = place.decoded.remove().offset() + 1;
        place.position = place.decoded.isEmpty() ? place.decodedEnd : next;
      }
    } catch (RuntimeException e) {
      if (mayFail && taken.isEmpty()) {
        throw e;
      }
    }
    return taken;
  }

  private void findPositions() {
    Set<TopicPartition> unknown = new HashSet<>();
    Set<TopicPartition> fresh = new HashSet<>();
    places.forEach((partition, place) -> {
      if (place.position == UNKNOWN) {
        (place.reset == null ? fresh : unknown).add(partition);
      }
    });
    Map<TopicPartition, OffsetAndMetadata> commits =
        fresh.isEmpty() ? Map.of() : committed.apply(fresh);
    unknown.addAll(fresh);
    for (TopicPartition partition : unknown) {
      OffsetAndMetadata commit = commits.get(partition);
      ToLongFunction<TopicPartition> reset = place(partition).reset;
      reset = reset == null ? autoReset : reset;
      if (commit != null) {
        seek(partition, commit.offset());
      } else if (reset != null) {
        seek(partition, reset.applyAsLong(partition));
      }
    }
    unknown.removeIf(partition -> place(partition).position != UNKNOWN);
    if (!unknown.isEmpty()) {
      throw new NoOffsetForPartitionException(unknown);
    }
  }

  private Place place(TopicPartition partition) {
    Place place = places.get(partition);
    if (place == null) {
      throw new IllegalStateException("No current assignment for partition " + partition);
    }
    return place;
  }

  @Override
  public void close() {
    reader.close();
    deserializers.close();
  }
}
