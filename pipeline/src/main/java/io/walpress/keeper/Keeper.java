package io.walpress.keeper;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import io.walpress.catalog.Catalog;
import io.walpress.catalog.Gap;
import io.walpress.catalog.Mark;
import io.walpress.catalog.Table;
import io.walpress.codec.TooNewException;
import io.walpress.codec.WalpressException;
import io.walpress.compress.Input;
import io.walpress.seek.Chunk;
import io.walpress.seek.FramesGoneException;
import io.walpress.seek.LogReader;
import io.walpress.seek.OutsideLogException;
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
 * <p>One thread calls {@link #step}; any may call {@link #adopt}, {@link #report} and {@link
 * #reportShrunk}.
 */
public final class Keeper implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Keeper.class);

  private static final long PUBLISH_MILLIS = 500;
  private static final long CHORE_MILLIS = 2000;

  /** Deleting takes one part in this many of the time at most, however slow its checks are. */
  private static final int DELETE_SPACING = 5;

  /** How soon a partition that could not be adopted is tried again. */
  static final long RETRY_MILLIS = 30_000;

  /** Raw records are deleted only this soon after a check of their topic's companions. */
  private static final long CHECK_MILLIS = 30_000;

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

  /** With the offset that each had been read to, until that is in the catalog. */
  private final Map<TopicPartition, Long> shrunk = new ConcurrentHashMap<>();

  private final Problems problems;
  private long publishTime;
  private long choreTime;
  private long deleteTime;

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
    this.problems = new Problems(topic -> reader.log(topic).catalog(), clock);
  }

  public void adopt(TopicPartition partition) {
    toAdopt.put(partition, 0L);
  }

  /** Has it recorded why the partition's compression has stopped. */
  public void report(TopicPartition partition, String problem) {
    problems.report(partition, problem);
  }

  /** Stops a partition that has lost records below that offset, until a person has seen to it. */
  public void reportShrunk(TopicPartition partition, long readOffset) {
    shrunk.merge(partition, readOffset, Math::max);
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
      problems.record();
      forEachTopic(KeptTopic::offerDictionary);
      deleteRawIfDue();
    }
    if (now >= publishTime || starting) {
      publishTime = now + PUBLISH_MILLIS;
      forEachTopic(topic -> topic.publish(now));
      forEachTopic(this::startReady);
      forEachTopic(topic -> topic.rewindIfDue(now));
    }
  }

  Collection<KeptTopic> topics() {
    return topics.values();
  }

  long problems(String topic) {
    return problems.count(topic);
  }

  private void adoptDue() {
    long now = clock.millis();
    shrunk.keySet().forEach(partition -> toAdopt.putIfAbsent(partition, now));
    Map<String, List<TopicPartition>> due =
        toAdopt.entrySet().stream()
            .filter(attempt -> attempt.getValue() <= now)
            .map(Map.Entry::getKey)
            .collect(groupingBy(TopicPartition::topic));
    due.forEach((name, partitions) -> attempt(partitions, () -> adoptAll(name, partitions)));
  }

  private void adoptAll(String name, List<TopicPartition> partitions) {
    KeptTopic topic =
        topics.computeIfAbsent(name, unused -> new KeptTopic(name, config, id, reader, compressor));
    int frameLimitBytes = checkCompanions(topic);
    topic.offerDictionary();
    for (TopicPartition partition : partitions) {
      attempt(
          List.of(partition),
          () -> {
            recordIfShrunk(topic, partition);
            topic.adopt(partition, frameLimitBytes, clock.millis());
            toAdopt.remove(partition);
            problems.clear(partition);
          });
    }
  }

  private void recordIfShrunk(KeptTopic topic, TopicPartition partition) {
    Long readOffset = shrunk.get(partition);
    if (readOffset != null) {
      Table table = topic.log().catalog().table();
      table.update().put(Catalog.SHRUNK, readOffset, partition.partition()).commit();
      table.update().put(Catalog.REUSED, readOffset, partition.partition()).commit();
      shrunk.remove(partition, readOffset);
    }
  }

  private void startReady(KeptTopic topic) {
    List<KeptPartition> ready = topic.readyToStart();
    if (!ready.isEmpty()) {
      try (LogReader frames =
          new LogReader(reader.logs(), ReadMode.FRAMES, config.budgetBytes(), clock)) {
        ready.forEach(kept -> attempt(List.of(kept.name), () -> start(topic, kept, frames)));
      }
    }
  }

  private void start(KeptTopic topic, KeptPartition partition, LogReader frames) {
    if (new Seam(frames, partition.name, partition.mark()).rawHasShrunk()) {
      topic.drop(partition.name);
      reportShrunk(partition.name, partition.mark().offset());
    } else {
      topic.start(partition);
    }
  }

  /** Returns the largest frame that they take. */
  private int checkCompanions(KeptTopic topic) {
    int frameLimitBytes = setup.applyAsInt(topic.log().topic());
    topic.checkedTime = clock.millis();
    return frameLimitBytes;
  }

  private void deleteRawIfDue() {
    long now = clock.millis();
    if (now >= deleteTime) {
      forEachTopic(topic -> deleteRaw(topic, now));
      deleteTime = now + (clock.millis() - now) * DELETE_SPACING;
    }
  }

  private void deleteRaw(KeptTopic topic, long now) {
    Map<TopicPartition, Long> offsets = topic.deletable(now);
    offsets
        .keySet()
        .removeIf(
            name -> !attempt(List.of(name), () -> topic.checkLastFrame(name, kept(name).mark())));
    if (!offsets.isEmpty()
        && (now - topic.checkedTime < CHECK_MILLIS
            || attempt(topic.names(), () -> checkCompanions(topic)))) {
      topic.deleteRaw(offsets);
    }
  }

  /** Returns whether it went well. If it failed, and not for an outage, the partitions stop. */
  private boolean attempt(List<TopicPartition> partitions, Runnable action) {
    try {
      action.run();
      return true;
    } catch (UnavailableException e) {
      throw e;
    } catch (WalpressException e) {
      stop(partitions, e);
      return false;
    }
  }

  private boolean readBack(Duration wait) {
    try {
      Chunk chunk = reader.poll(wait);
      if (chunk != null) {
        add(chunk);
      }
      return chunk != null;
    } catch (PartitionException e) {
      cannotRead(e);
      return true;
    }
  }

  private void add(Chunk chunk) {
    TopicPartition partition = chunk.partition();
    KeptTopic topic = topic(partition);
    attempt(
        List.of(partition),
        () -> {
          if (!topic.add(kept(partition), chunk)) {
            readopt(partition);
          }
        });
  }

  /** Forgets what was read past the mark, and checks the seam again. */
  private void readopt(TopicPartition partition) {
    topic(partition).drop(partition);
    adopt(partition);
  }

  private void cannotRead(PartitionException failure) {
    TopicPartition partition = failure.partition();
    KeptTopic topic = topic(partition);
    Progress progress = kept(partition).progress;
    Mark highest = topic.log().catalog().mark(partition.partition());
    if (failure instanceof FramesGoneException
        || (highest != null && highest.offset() > progress.offset())) {
      // Frames that it had read may be lost. Or another keeper is further on, and what that has
      // passed may be trimmed or withdrawn since.
      readopt(partition);
    } else if (failure instanceof UnreadableException loss) {
      LOG.error("{}; the raw topic no longer has them, so this is a gap", loss.getMessage());
      progress.skip(new Gap(loss.firstOffset(), loss.endOffset()));
      reader.seek(partition, loss.endOffset());
    } else if (failure instanceof OutsideLogException) {
      // No trim is past the highest mark, so the offset is past the raw partition's end.
      topic.drop(partition);
      reportShrunk(partition, progress.offset());
    } else {
      stop(List.of(partition), failure);
    }
  }

  private KeptTopic topic(TopicPartition partition) {
    return requireNonNull(topics.get(partition.topic()));
  }

  private KeptPartition kept(TopicPartition partition) {
    return requireNonNull(topic(partition).partition(partition.partition()));
  }

  /** Leaves the partitions alone until they can be adopted again, and says why. */
  private void stop(List<TopicPartition> partitions, WalpressException cause) {
    long retryTime = clock.millis() + RETRY_MILLIS;
    for (TopicPartition partition : partitions) {
      KeptTopic topic = topics.get(partition.topic());
      if (topic != null) {
        topic.drop(partition);
      }
      toAdopt.put(partition, retryTime);
      report(partition, String.valueOf(cause.getMessage()));
    }
  }

  /** A topic that fails, say for want of a permission, does not hold up the others. */
  private void forEachTopic(Consumer<KeptTopic> duty) {
    for (KeptTopic topic : topics.values()) {
      try {
        if (!topic.partitions().isEmpty()) {
          duty.accept(topic);
        }
      } catch (TooNewException e) {
        stop(topic.names(), e);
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
