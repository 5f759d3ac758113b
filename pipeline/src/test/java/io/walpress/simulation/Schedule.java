package io.walpress.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.walpress.catalog.Catalog;
import io.walpress.catalog.Mark;
import io.walpress.dictionary.Retirement;
import io.walpress.frame.Dictionary;
import io.walpress.frame.LogRecord;
import io.walpress.keeper.Trimmer;
import io.walpress.seek.Chunk;
import io.walpress.seek.LogReader;
import io.walpress.seek.OutsideLogException;
import io.walpress.seek.ReadMode;
import io.walpress.seek.Scan;
import io.walpress.seek.StoredLog;
import io.walpress.seek.UnreadableException;
import io.walpress.topics.TopicNames;
import io.walpress.topics.UnavailableException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import org.apache.kafka.common.TopicPartition;
import org.assertj.core.api.Assertions;

/**
 * One seeded run of producers, tasks, trims, dictionary swaps and readers under faults. A quarter
 * of all schedules also destroy data; in the others nothing may be lost.
 */
final class Schedule implements AutoCloseable {
  private static final String TOPIC = "log";
  private static final int STEPS = 120;
  private static final long FIRST_OFFSET = 4096 - 25;

  /** Ends the process that is calling Kafka. */
  private static final class Crash extends Error {
    Crash() {
      super(null, null, false, false);
    }
  }

  private final Random random;
  private final MemoryKafka kafka;
  private final List<TopicPartition> partitions = new ArrayList<>();
  private final Map<TopicPartition, TreeMap<Long, LogRecord>> truth = new HashMap<>();
  private final ArrayDeque<Dictionary> dictionaries;
  private final boolean destructive;
  private final Set<byte[]> damagedFrames = Collections.newSetFromMap(new IdentityHashMap<>());

  /** The last is the one that Flink knows of. The others were abandoned, and may wake. */
  private final List<Task> tasks = new ArrayList<>();

  private final Set<Task> dead = new HashSet<>();

  private final LogReader reader;
  private final Map<TopicPartition, Long> readerOffsets = new HashMap<>();

  /** Who is in the middle of a call. */
  private final Set<Object> busy = new HashSet<>();

  private double faults;

  Schedule(long seed, List<Dictionary> dictionaries) {
    this.random = new Random(seed * 0x9E3779B97F4A7C15L);
    this.dictionaries = new ArrayDeque<>(dictionaries);
    this.destructive = random.nextInt(4) == 0;
    for (int count = 1 + random.nextInt(4) / 3; partitions.size() < count; ) {
      TopicPartition partition = new TopicPartition(TOPIC, partitions.size());
      partitions.add(partition);
      truth.put(partition, new TreeMap<>());
    }
    this.kafka = new MemoryKafka(random, partitions.size(), this::interfere);
    this.reader = new LogReader(kafka, ReadMode.ALL, random.nextBoolean() ? 1 : 1L << 30, kafka);
  }

  void run() {
    for (TopicPartition name : partitions) {
      // Marks cross into another block on the way, so that lower ones are deleted.
      kafka.partition(name).end = FIRST_OFFSET;
      kafka.partition(name).start = FIRST_OFFSET;
    }
    new Catalog(kafka, TOPIC).recordOwnership(MemoryKafka.TOPIC_ID);
    restart();
    faults = 0.002 + 0.03 * random.nextDouble();
    for (int step = 0; step < STEPS; step++) {
      kafka.now += random.nextInt(600);
      act();
    }
    faults = 0;
    settle();
    partitions.forEach(this::checkWholeLog);
  }

  private void interfere() {
    double draw = faults == 0 ? 1 : random.nextDouble();
    if (draw < faults / 8) {
      throw new Crash();
    } else if (draw < faults / 2) {
      throw MemoryKafka.outage();
    } else if (draw < faults * 3 && busy.size() < 3) {
      for (int count = 1 + random.nextInt(4); count > 0; count--) {
        kafka.now += random.nextInt(600);
        act();
      }
    }
  }

  private void act() {
    Task task = random.nextInt(3) > 0 ? tasks.get(tasks.size() - 1) : any(tasks);
    int draw = random.nextInt(100);
    if (draw < 12) {
      produce(any(partitions), 1 + random.nextInt(10));
    } else if (draw < 30) {
      inTask(task, "feed", task::compress);
    } else if (draw < 48) {
      task.send(faults);
    } else if (draw < 72) {
      inTask(task, "keeper", task::keep);
    } else if (draw < 75) {
      restart();
    } else if (draw < 81) {
      as(new Object(), this::trim, () -> {});
    } else if (draw < 85) {
      as(new Object(), this::swapDictionary, () -> {});
    } else if (draw < 98) {
      as(reader, this::read, this::forgetReader);
    } else if (destructive) {
      destroy(any(partitions));
    }
  }

  private void inTask(Task task, String thread, Runnable action) {
    if (!dead.contains(task)) {
      as(List.of(task, thread), action, () -> crash(task));
    }
  }

  private void as(Object actor, Runnable action, Runnable onCrash) {
    if (busy.add(actor)) {
      try {
        action.run();
      } catch (UnavailableException e) {
        // Whoever it is tries again at their next turn.
      } catch (Crash e) {
        onCrash.run();
      } finally {
        busy.remove(actor);
      }
    }
  }

  private void restart() {
    Duration keepRaw = Duration.ofSeconds(random.nextBoolean() ? 0 : 5);
    tasks.add(new Task(kafka, random, partitions, keepRaw, () -> {}, Assertions::fail));
  }

  private void crash(Task task) {
    // What it has sent may still arrive; nothing else of it runs again.
    dead.add(task);
    if (task == tasks.get(tasks.size() - 1)) {
      restart();
    }
  }

  private void produce(TopicPartition name, int count) {
    MemoryKafka.Partition partition = kafka.partition(name);
    for (int i = 0; i < count; i++) {
      byte[] value = new byte[random.nextInt(25) == 0 ? 700 : random.nextInt(160)];
      Arrays.fill(value, (byte) partition.end);
      long time = kafka.now - random.nextInt(3000);
      LogRecord record =
          new LogRecord(partition.end++, time, LogRecord.TimeType.CREATE, null, List.of(), value);
      partition.records.put(record.offset(), record);
      truth.get(name).put(record.offset(), record);
      partition.end += random.nextInt(6) == 0 ? 1 + random.nextInt(2) : 0;
    }
  }

  private void trim() {
    StoredLog log = new StoredLog(kafka, TOPIC);
    int partition = any(partitions).partition();
    Mark mark = log.catalog().refresh().mark(partition);
    if (mark != null) {
      Trimmer trimmer = new Trimmer(kafka, log);
      long offset = Math.max(0, mark.offset() - random.nextInt(1 << random.nextInt(7)));
      trimmer.execute(trimmer.plan(partition, offset));
    }
    Retirement.retireUnused(log);
  }

  private void swapDictionary() {
    if (!dictionaries.isEmpty()) {
      new StoredLog(kafka, TOPIC).dictionaries().adopt(dictionaries.remove(), kafka.now);
    }
  }

  private void destroy(TopicPartition name) {
    MemoryKafka.Partition frames = kafka.partition(TopicNames.compressed(name));
    if (random.nextInt(3) == 0 || frames.records.isEmpty()) {
      kafka.partition(name).deleteBefore(anyOffset(name));
      return;
    }
    LogRecord victim = any(List.copyOf(frames.records.values()));
    byte[] bytes = victim.value().clone();
    if (random.nextBoolean() && !damagedFrames.contains(victim.value())) {
      bytes[random.nextInt(bytes.length)] ^= 1;
      damagedFrames.add(bytes);
      frames.records.put(
          victim.offset(),
          new LogRecord(victim.offset(), 0, victim.timeType(), null, List.of(), bytes));
    } else {
      frames.records.subMap(victim.offset(), victim.offset() + 1 + random.nextInt(4)).clear();
    }
  }

  private void read() {
    TopicPartition name = any(partitions);
    if (!readerOffsets.containsKey(name) || random.nextInt(3) == 0) {
      seek(name, anyOffset(name));
    }
    try {
      for (int count = random.nextInt(8); count > 0; count--) {
        Chunk chunk = reader.poll(Duration.ZERO);
        if (chunk != null) {
          long from = readerOffsets.put(chunk.partition(), chunk.nextOffset());
          checkRecords(chunk.partition(), from, chunk);
        }
      }
    } catch (OutsideLogException e) {
      long start = reader.log(TOPIC).range(e.partition().partition()).start();
      assertThat(e.offset() < start || destructive).as(e.getMessage()).isTrue();
      seek(e.partition(), start);
    } catch (UnreadableException e) {
      assertThat(destructive).as(e.getMessage()).isTrue();
      assertThat(e.firstOffset()).isEqualTo(readerOffsets.get(e.partition()));
      seek(e.partition(), e.endOffset());
    }
  }

  private void seek(TopicPartition name, long offset) {
    readerOffsets.put(name, offset);
    reader.seek(name, offset);
  }

  private void forgetReader() {
    partitions.forEach(reader::drop);
    readerOffsets.clear();
  }

  private void checkRecords(TopicPartition name, long from, Chunk chunk) {
    List<LogRecord> expected =
        List.copyOf(truth.get(name).subMap(from, chunk.nextOffset()).values());
    if (!chunk.records().equals(expected)) {
      throw new AssertionError("from " + from + " came " + chunk.records() + ", not " + expected);
    }
  }

  /** With no more faults, the task that Flink knows of must bring the marks to the end. */
  private void settle() {
    Task task = tasks.get(tasks.size() - 1);
    Catalog catalog = new Catalog(kafka, TOPIC);
    for (int round = 0; round < 400; round++) {
      if (round % 40 == 0) {
        // A frame that was lost shows only once a later one has come.
        partitions.forEach(name -> produce(name, 1));
      }
      kafka.now += 400 + 10L * round;
      task.compress();
      task.send(0);
      task.keep();
      catalog.refresh();
      if (partitions.stream().allMatch(name -> isAtEnd(catalog, name))) {
        return;
      }
    }
    throw new AssertionError("a mark is stuck");
  }

  private boolean isAtEnd(Catalog catalog, TopicPartition name) {
    Mark mark = catalog.mark(name.partition());
    return mark != null && mark.offset() == kafka.partition(name).end;
  }

  /** Drops the raw records, and reads what is left against the truth and the oracle. */
  private void checkWholeLog(TopicPartition name) {
    forgetReader();
    long end = kafka.partition(name).end;
    kafka.partition(name).deleteBefore(end);
    long start = reader.log(TOPIC).range(name.partition()).start();
    BitSet readable = Oracle.readable(kafka, name, damagedFrames);
    Catalog catalog = reader.log(TOPIC).catalog();
    assertThat(destructive || catalog.gaps(name.partition()).isEmpty()).as("no gaps").isTrue();
    for (long offset = start; offset < end; ) {
      try (Scan scan = new Scan(reader, name, offset, end)) {
        for (Chunk chunk = scan.nextChunk(); chunk != null; chunk = scan.nextChunk()) {
          checkRecords(name, offset, chunk);
          offset = chunk.nextOffset();
        }
      } catch (UnreadableException e) {
        assertThat(destructive).as(e.getMessage()).isTrue();
        assertThat(e.firstOffset()).isEqualTo(offset).isLessThan(e.endOffset());
        int next = readable.nextSetBit((int) offset);
        assertThat(next < 0 || next >= e.endOffset()).as("readable %d in %s", next, e).isTrue();
        offset = e.endOffset();
      }
    }
    if (!destructive) {
      long time = kafka.now - random.nextLong(kafka.now - 1_000_000);
      assertThat(Scan.firstAtOrAfter(reader, name, time))
          .isEqualTo(
              truth.get(name).tailMap(start).values().stream()
                  .filter(record -> record.timestamp() >= time)
                  .findFirst()
                  .orElse(null));
    }
  }

  private long anyOffset(TopicPartition name) {
    return random.nextLong(FIRST_OFFSET - 1, kafka.partition(name).end + 1);
  }

  private <T> T any(List<T> items) {
    return items.get(random.nextInt(items.size()));
  }

  @Override
  public void close() {
    tasks.forEach(Task::close);
    reader.close();
  }
}
