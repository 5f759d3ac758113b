package io.walpress.keeper;

import static java.util.Objects.requireNonNull;

import io.walpress.catalog.Catalog;
import io.walpress.catalog.Gap;
import io.walpress.catalog.Mark;
import io.walpress.codec.WalpressException;
import io.walpress.compress.Input;
import io.walpress.seek.Chunk;
import io.walpress.seek.LogReader;
import io.walpress.seek.PartitionException;
import io.walpress.seek.ReadMode;
import io.walpress.seek.UnreadableException;
import io.walpress.topics.Logs;
import io.walpress.topics.UnavailableException;
import java.io.Serializable;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import java.util.random.RandomGenerator;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads back the frames of a task's partitions, moves their marks, and tells the compressor where
 * to start: always at the mark. A keeper that Flink has given up on may go on beside its successor,
 * since all that either publishes is true.
 *
 * <p>One thread calls {@link #step}; any may call {@link #adopt} and {@link #report}.
 */
public final class Keeper implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Keeper.class);

  private static final long PUBLISH_MILLIS = 500;
  private static final long CHORE_MILLIS = 2000;

  /** How soon a partition that could not be adopted is tried again. */
  private static final long RETRY_MILLIS = 30_000;

  /**
   * What a keeper is set to.
   *
   * @param keepRaw how long raw records outlive the mark's passing
   * @param patience how long a hole may stand before compression starts again from it
   * @param dictionaries whether the compressor is to use the topic's dictionary
   */
  public record Config(Duration keepRaw, Duration patience, long budgetBytes, boolean dictionaries)
      implements Serializable {}

  private final Config config;
  private final InstantSource clock;
  private final ToIntFunction<String> setup;
  private final Consumer<Input> compressor;
  private final String id;
  private final LogReader reader;
  private final Map<String, KeptTopic> topics = new HashMap<>();

  /** With the time of the next attempt. */
  private final Map<TopicPartition, Long> toAdopt = new ConcurrentHashMap<>();

  private final Map<TopicPartition, String> toReport = new ConcurrentHashMap<>();
  private final Map<TopicPartition, String> problems = new HashMap<>();
  private long publishTime;
  private long choreTime;

  /**
   * Starts with no partitions.
   *
   * @param setup readies a raw topic's companions, and returns the largest frame that they take
   * @param compressor is told where to start, and which dictionary to use
   */
  public Keeper(
      Config config,
      Logs logs,
      InstantSource clock,
      RandomGenerator random,
      ToIntFunction<String> setup,
      Consumer<Input> compressor) {
    this.config = config;
    this.clock = clock;
    this.setup = setup;
    this.compressor = compressor;
    this.id = Long.toHexString(random.nextLong());
    this.reader = new LogReader(logs, ReadMode.LASTING_FRAMES, config.budgetBytes(), clock);
  }

  public void adopt(TopicPartition partition) {
    toAdopt.put(partition, 0L);
  }

  /** Has it recorded why the partition's compression has stopped. */
  public void report(TopicPartition partition, String problem) {
    toReport.put(partition, problem);
  }

  /**
   * Reads back one frame, if one comes within the wait, and does what is due.
   *
   * @throws UnavailableException after which it can be called again
   */
  public void step(Duration wait) {
    adoptDue();
    boolean idle = !readBack(wait);
    long now = clock.millis();
    boolean starting =
        idle
            && topics.values().stream()
                .flatMap(topic -> topic.partitions().stream())
                .anyMatch(partition -> !partition.started);
    if (now >= choreTime) {
      choreTime = now + CHORE_MILLIS;
      recordProblems();
      forEachTopic(KeptTopic::offerDictionary);
      forEachTopic(topic -> topic.deleteRaw(now));
    }
    if (now >= publishTime || starting) {
      publishTime = now + PUBLISH_MILLIS;
      forEachTopic(topic -> topic.publish(now));
      forEachTopic(topic -> topic.direct(now));
    }
  }

  Collection<KeptTopic> topics() {
    return topics.values();
  }

  long problems(String topic) {
    return problems.keySet().stream().filter(name -> name.topic().equals(topic)).count();
  }

  private void adoptDue() {
    Map<String, Integer> frameLimits = new HashMap<>();
    for (Map.Entry<TopicPartition, Long> due : new HashMap<>(toAdopt).entrySet()) {
      TopicPartition partition = due.getKey();
      long now = clock.millis();
      if (due.getValue() > now) {
        continue;
      }
      try {
        KeptTopic topic =
            topics.computeIfAbsent(
                partition.topic(), name -> new KeptTopic(name, config, id, reader, compressor));
        if (!frameLimits.containsKey(partition.topic())) {
          frameLimits.put(partition.topic(), setup.applyAsInt(partition.topic()));
          topic.offerDictionary();
        }
        topic.adopt(partition, requireNonNull(frameLimits.get(partition.topic())), now);
        toAdopt.remove(partition);
        toReport.remove(partition);
        problems.remove(partition);
      } catch (UnavailableException e) {
        throw e;
      } catch (WalpressException e) {
        retryLater(partition, e);
      }
    }
  }

  private boolean readBack(Duration wait) {
    try {
      Chunk chunk = reader.poll(wait);
      if (chunk != null) {
        kept(chunk.partition()).progress.add(chunk);
      }
      return chunk != null;
    } catch (PartitionException e) {
      cannotRead(e);
      return true;
    }
  }

  private void cannotRead(PartitionException failure) {
    TopicPartition partition = failure.partition();
    KeptTopic topic = requireNonNull(topics.get(partition.topic()));
    Progress progress = kept(partition).progress;
    Mark highest = topic.log().catalog().mark(partition.partition());
    if (highest != null && highest.offset() > progress.offset()) {
      // Another keeper is further on, and what it has passed may be trimmed or withdrawn since.
      topic.drop(partition);
      adopt(partition);
    } else if (failure instanceof UnreadableException loss) {
      LOG.error("{}; the raw topic no longer has them, so this is a gap", loss.getMessage());
      progress.skip(new Gap(loss.firstOffset(), loss.endOffset()));
      reader.seek(partition, loss.endOffset());
    } else {
      topic.drop(partition);
      retryLater(partition, failure);
    }
  }

  private KeptPartition kept(TopicPartition partition) {
    return requireNonNull(
        requireNonNull(topics.get(partition.topic())).partition(partition.partition()));
  }

  private void retryLater(TopicPartition partition, WalpressException cause) {
    toAdopt.put(partition, clock.millis() + RETRY_MILLIS);
    report(partition, String.valueOf(cause.getMessage()));
  }

  private void recordProblems() {
    for (TopicPartition partition : List.copyOf(toReport.keySet())) {
      String problem = requireNonNull(toReport.get(partition));
      if (!problem.equals(problems.put(partition, problem))) {
        LOG.error("{} is not being compressed: {}", partition, problem);
      }
      toReport.remove(partition, problem);
      try {
        Catalog catalog = reader.log(partition.topic()).catalog();
        catalog.table().update().put(Catalog.PROBLEM, problem, partition.partition()).commit();
      } catch (WalpressException e) {
        // The problem may well be the catalog. The log and the metrics still show it.
        LOG.debug("{}: cannot record the problem: {}", partition, e.getMessage());
      }
    }
  }

  /** A topic that fails, say for want of a permission, does not hold up the others. */
  private void forEachTopic(Consumer<KeptTopic> duty) {
    for (KeptTopic topic : topics.values()) {
      try {
        if (!topic.partitions().isEmpty()) {
          duty.accept(topic);
        }
      } catch (WalpressException e) {
        LOG.warn("{}: {}; will try again", topic.log().topic(), e.getMessage());
      }
    }
  }

  @Override
  public void close() {
    reader.close();
  }
}
