package io.walpress.consumer;

import java.time.Duration;
import java.util.Map;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetCommitCallback;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.WakeupException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Commits on the raw topic, asked for or automatic. */
final class Commits {
  private static final Logger LOG = LoggerFactory.getLogger(Commits.class);

  private final Consumer<?, ?> kafka;
  private final BlockingCalls blocking;
  private final Interceptors<?, ?> interceptors;
  private final boolean automatic;
  private final long intervalNanos;
  private long lastNanos = System.nanoTime();

  Commits(
      ConsumerConfig config,
      Consumer<?, ?> kafka,
      BlockingCalls blocking,
      Interceptors<?, ?> interceptors) {
    this.kafka = kafka;
    this.blocking = blocking;
    this.interceptors = interceptors;
    this.automatic = config.getBoolean(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG);
    this.intervalNanos =
        Duration.ofMillis(config.getInt(ConsumerConfig.AUTO_COMMIT_INTERVAL_MS_CONFIG)).toNanos();
  }

  void sync(Map<TopicPartition, OffsetAndMetadata> offsets, Duration timeout) {
    blocking.run(timeout, () -> kafka.commitSync(offsets, timeout));
    interceptors.committed(offsets);
  }

  void async(
      Map<TopicPartition, OffsetAndMetadata> offsets, @Nullable OffsetCommitCallback callback) {
    kafka.commitAsync(
        offsets,
        (committed, failure) -> {
          if (failure == null) {
            interceptors.committed(committed);
          }
          if (callback != null) {
            callback.onComplete(committed, failure);
          } else if (failure != null) {
            LOG.warn("committing {} failed", offsets, failure);
          }
        });
  }

  void automaticIfDue(Assignment<?, ?> assignment) {
    if (automatic && System.nanoTime() - lastNanos >= intervalNanos) {
      lastNanos = System.nanoTime();
      async(assignment.positions(), null);
    }
  }

  /** Before partitions are given up. A failure only means that their records are read again. */
  void automaticNow(Assignment<?, ?> assignment, Duration timeout) {
    Map<TopicPartition, OffsetAndMetadata> positions = assignment.positions();
    if (automatic && !positions.isEmpty()) {
      try {
        sync(positions, timeout);
      } catch (WakeupException e) {
        // The wake-up is for the user's call, and must not cost the commit.
        automaticNow(assignment, timeout);
        blocking.wakeup();
      } catch (KafkaException e) {
        LOG.warn("committing {} failed", positions, e);
      }
    }
  }
}
