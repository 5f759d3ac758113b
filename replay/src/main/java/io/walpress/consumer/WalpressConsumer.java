package io.walpress.consumer;

import io.walpress.seek.LogReader;
import io.walpress.seek.ReadMode;
import io.walpress.topics.Cluster;
import io.walpress.topics.KafkaLogs;
import io.walpress.topics.TopicNames;
import io.walpress.topics.UnavailableException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Properties;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetAndTimestamp;
import org.apache.kafka.clients.consumer.OffsetCommitCallback;
import org.apache.kafka.clients.consumer.SubscriptionPattern;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A Kafka {@link org.apache.kafka.clients.consumer.Consumer} that reads a topic's whole history:
 * out of its compressed frames, and on into the raw topic. Construct it as you would a
 * KafkaConsumer, and name the raw topics. Offsets, commits and groups are those of the raw topics,
 * so the two kinds of consumer can share a group. Only {@link #wakeup} may be called from another
 * thread.
 *
 * <p>It differs from KafkaConsumer in these ways:
 *
 * <ul>
 *   <li>It always reads as {@code isolation.level=read_committed} does.
 *   <li>A compacted topic keeps the records that it had when they were compressed.
 *   <li>Records carry no leader epoch.
 *   <li>{@link #poll} throws {@link io.walpress.seek.UnreadableException} at offsets that are
 *       damaged or missing, whatever {@code auto.offset.reset} says. Seek past them to go on.
 *   <li>A poll that has to find an offset is not cut short by its timeout: it takes milliseconds,
 *       or in an outage up to {@code default.api.timeout.ms} (8 seconds unless it is set).
 * </ul>
 *
 * @param <K> the type of keys
 * @param <V> the type of values
 */
public final class WalpressConsumer<K, V> extends GroupMember<K, V> {
  /** The property for the bytes that decoders may hold, heap and native. The default is 128 MiB. */
  public static final String MEMORY_BYTES_CONFIG = "walpress.memory.bytes";

  private static final Logger LOG = LoggerFactory.getLogger(WalpressConsumer.class);

  /** How long one of the two sides, group and log, waits before the other gets its turn. */
  private static final Duration TURN = Duration.ofMillis(50);

  private final KafkaLogs logs;
  private final Lookups lookups;
  private final Interceptors<K, V> interceptors;
  private final Assignment<K, V> assignment;
  private final Commits commits;
  private boolean closed;

  public WalpressConsumer(Properties properties) {
    this(properties, null, null);
  }

  public WalpressConsumer(
      Properties properties, @Nullable Deserializer<K> keys, @Nullable Deserializer<V> values) {
    this(Utils.propsToMap(properties), keys, values);
  }

  public WalpressConsumer(Map<String, Object> properties) {
    this(properties, null, null);
  }

  public WalpressConsumer(
      Map<String, Object> properties,
      @Nullable Deserializer<K> keys,
      @Nullable Deserializer<V> values) {
    this(
        new ConsumerConfig(ConsumerConfig.appendDeserializerToConfig(properties, keys, values)),
        keys,
        values);
  }

  private WalpressConsumer(
      ConsumerConfig config, @Nullable Deserializer<K> keys, @Nullable Deserializer<V> values) {
    this(config, new Deserializers<>(config, keys, values), new Interceptors<>(config));
  }

  private WalpressConsumer(
      ConsumerConfig config, Deserializers<K, V> deserializers, Interceptors<K, V> interceptors) {
    super(config);
    Object memory =
        config.originals().getOrDefault(MEMORY_BYTES_CONFIG, LogReader.DEFAULT_BUDGET_BYTES);
    long budgetBytes = (Long) ConfigDef.parseType(MEMORY_BYTES_CONFIG, memory, ConfigDef.Type.LONG);
    boolean inGroup = config.getString(ConsumerConfig.GROUP_ID_CONFIG) != null;
    this.logs = new KafkaLogs(new Cluster(config.originals()));
    this.lookups = new Lookups(logs);
    this.interceptors = interceptors;
    this.commits = new Commits(config, kafka, blocking, interceptors);
    this.assignment =
        new Assignment<>(
            new LogReader(logs, ReadMode.ALL, budgetBytes, InstantSource.system()).decodingAhead(),
            deserializers,
            config.getInt(ConsumerConfig.MAX_POLL_RECORDS_CONFIG),
            lookups.reset(config.getString(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG)),
            partitions -> inGroup ? committedOrUnavailable(partitions) : Map.of());
  }

  private Map<TopicPartition, OffsetAndMetadata> committedOrUnavailable(
      Set<TopicPartition> partitions) {
    return logs.cluster().call(() -> kafka.committed(partitions, logs.cluster().timeout()));
  }

  @Override
  public void assign(Collection<TopicPartition> partitions) {
    commits.automaticNow(assignment, defaultTimeout);
    kafka.assign(partitions);
    kafka.pause(partitions);
    assignment.set(partitions);
  }

  @Override
  public void subscribe(Collection<String> topics) {
    subscribe(topics, null);
  }

  @Override
  public void subscribe(Collection<String> topics, @Nullable ConsumerRebalanceListener listener) {
    kafka.subscribe(topics, new Rebalances(listener));
  }

  @Override
  public void subscribe(Pattern pattern) {
    subscribe(pattern, null);
  }

  /** The pattern never matches walpress's companion topics. */
  @Override
  public void subscribe(Pattern pattern, @Nullable ConsumerRebalanceListener listener) {
    kafka.subscribe(TopicNames.rawOnly(pattern), new Rebalances(listener));
  }

  @Override
  public void subscribe(SubscriptionPattern pattern) {
    subscribe(pattern, null);
  }

  /** Matched here, as a Java pattern: the broker's patterns cannot leave companion topics out. */
  @Override
  public void subscribe(SubscriptionPattern pattern, @Nullable ConsumerRebalanceListener listener) {
    subscribe(Pattern.compile(pattern.pattern()), listener);
  }

  @Override
  public void unsubscribe() {
    kafka.unsubscribe();
    assignment.set(List.of());
  }

  @Override
  public ConsumerRecords<K, V> poll(Duration timeout) {
    if (timeout.isNegative()) {
      throw new IllegalArgumentException("Invalid negative timeout " + timeout);
    }
    long start = System.nanoTime();
    for (Duration left = timeout; ; ) {
      Duration wait = Collections.min(List.of(left, TURN));
      ConsumerRecords<K, V> records = blocking.call(timeout, () -> takeTurns(wait));
      left = timeout.minusNanos(System.nanoTime() - start);
      if (!records.isEmpty()) {
        return interceptors.consumed(records);
      } else if (left.isNegative()) {
        return records;
      }
    }
  }

  private ConsumerRecords<K, V> takeTurns(Duration wait) {
    commits.automaticIfDue(assignment);
    kafka.poll(assignment.isEmpty() ? wait : Duration.ZERO);
    try {
      return assignment.isEmpty() ? ConsumerRecords.empty() : assignment.poll(wait);
    } catch (UnavailableException e) {
      LOG.warn("{}; will try again", e.getMessage());
      return ConsumerRecords.empty();
    }
  }

  @Override
  public void seek(TopicPartition partition, long offset) {
    assignment.seek(partition, offset);
  }

  @Override
  public void seek(TopicPartition partition, OffsetAndMetadata offset) {
    seek(partition, offset.offset());
  }

  @Override
  public void seekToBeginning(Collection<TopicPartition> partitions) {
    assignment.reset(partitions, lookups::beginning);
  }

  @Override
  public void seekToEnd(Collection<TopicPartition> partitions) {
    assignment.reset(partitions, lookups::end);
  }

  @Override
  public long position(TopicPartition partition) {
    return position(partition, defaultTimeout);
  }

  @Override
  public long position(TopicPartition partition, Duration timeout) {
    return blocking.call(timeout, () -> assignment.position(partition));
  }

  /** Asks the broker, so it is never empty and takes a round trip. */
  @Override
  public OptionalLong currentLag(TopicPartition partition) {
    long position = position(partition);
    return OptionalLong.of(blocking.call(defaultTimeout, () -> lookups.end(partition)) - position);
  }

  @Override
  public void pause(Collection<TopicPartition> partitions) {
    assignment.setPaused(partitions, true);
  }

  @Override
  public void resume(Collection<TopicPartition> partitions) {
    assignment.setPaused(partitions, false);
  }

  @Override
  public Set<TopicPartition> paused() {
    return assignment.paused();
  }

  @Override
  public void commitSync() {
    commitSync(defaultTimeout);
  }

  @Override
  public void commitSync(Duration timeout) {
    commitSync(assignment.positions(), timeout);
  }

  @Override
  public void commitSync(Map<TopicPartition, OffsetAndMetadata> offsets) {
    commitSync(offsets, defaultTimeout);
  }

  @Override
  public void commitSync(Map<TopicPartition, OffsetAndMetadata> offsets, Duration timeout) {
    commits.sync(offsets, timeout);
  }

  @Override
  public void commitAsync() {
    commitAsync(null);
  }

  @Override
  public void commitAsync(@Nullable OffsetCommitCallback callback) {
    commitAsync(assignment.positions(), callback);
  }

  @Override
  public void commitAsync(
      Map<TopicPartition, OffsetAndMetadata> offsets, @Nullable OffsetCommitCallback callback) {
    commits.async(offsets, callback);
  }

  @Override
  public Map<TopicPartition, Long> beginningOffsets(Collection<TopicPartition> partitions) {
    return beginningOffsets(partitions, defaultTimeout);
  }

  @Override
  public Map<TopicPartition, Long> beginningOffsets(
      Collection<TopicPartition> partitions, Duration timeout) {
    return lookUp(partitions, timeout, lookups::beginning);
  }

  @Override
  public Map<TopicPartition, Long> endOffsets(Collection<TopicPartition> partitions) {
    return endOffsets(partitions, defaultTimeout);
  }

  @Override
  public Map<TopicPartition, Long> endOffsets(
      Collection<TopicPartition> partitions, Duration timeout) {
    return lookUp(partitions, timeout, lookups::end);
  }

  @Override
  public Map<TopicPartition, OffsetAndTimestamp> offsetsForTimes(Map<TopicPartition, Long> times) {
    return offsetsForTimes(times, defaultTimeout);
  }

  @Override
  public Map<TopicPartition, OffsetAndTimestamp> offsetsForTimes(
      Map<TopicPartition, Long> times, Duration timeout) {
    return lookUp(
        times.keySet(),
        timeout,
        partition -> lookups.atTime(partition, times.getOrDefault(partition, 0L)));
  }

  private <T> Map<TopicPartition, T> lookUp(
      Collection<TopicPartition> partitions,
      Duration timeout,
      Function<TopicPartition, @Nullable T> lookup) {
    Map<TopicPartition, T> answers = new HashMap<>();
    blocking.run(timeout, () -> partitions.forEach(each -> answers.put(each, lookup.apply(each))));
    return answers;
  }

  @Override
  public void wakeup() {
    blocking.wakeup();
    logs.wakeup();
    kafka.wakeup();
  }

  @Override
  public void close(CloseOptions options) {
    if (closed) {
      return;
    }
    closed = true;
    try (KafkaLogs unusedLogs = logs;
        Lookups unusedLookups = lookups;
        Interceptors<K, V> unusedInterceptors = interceptors;
        Assignment<K, V> unusedAssignment = assignment) {
      commits.automaticNow(assignment, options.timeout().orElse(defaultTimeout));
      kafka.close(options);
    }
  }

  /** Keeps the assignment in step with the group's, around the user's own listener. */
  private final class Rebalances implements ConsumerRebalanceListener {
    private final @Nullable ConsumerRebalanceListener user;

    Rebalances(@Nullable ConsumerRebalanceListener user) {
      this.user = user;
    }

    @Override
    public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
      kafka.pause(partitions);
      assignment.set(kafka.assignment());
      if (user != null) {
        user.onPartitionsAssigned(partitions);
      }
    }

    @Override
    public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
      try {
        if (!closed) {
          commits.automaticNow(assignment, defaultTimeout);
        }
        if (user != null) {
          user.onPartitionsRevoked(partitions);
        }
      } finally {
        assignment.remove(partitions);
      }
    }

    @Override
    public void onPartitionsLost(Collection<TopicPartition> partitions) {
      try {
        if (user != null) {
          user.onPartitionsLost(partitions);
        }
      } finally {
        assignment.remove(partitions);
      }
    }
  }
}
