package io.walpress.job;

import io.walpress.compress.Input;
import io.walpress.compress.RawFeed;
import io.walpress.keeper.Keeper;
import io.walpress.keeper.LagGauges;
import io.walpress.metrics.Metrics;
import io.walpress.topics.KafkaLogs;
import io.walpress.topics.TopicSetup;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.connector.base.source.reader.synchronization.FutureCompletingBlockingQueue;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.core.io.InputStatus;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * A task's source. The feed, the keeper and the trainer of its partitions run on threads of their
 * own. Its checkpoints say which partitions it has, but not where it was: it always starts at the
 * mark.
 */
final class RawReader implements SourceReader<Input, KafkaPartitionSplit> {
  private static final Duration WAIT = Duration.ofMillis(100);

  /** One poll being compressed, one waiting and one being fetched keep both threads busy. */
  private final FutureCompletingBlockingQueue<List<Input>> polls =
      new FutureCompletingBlockingQueue<>(1);

  private final List<KafkaPartitionSplit> splits = new ArrayList<>();
  private final Worker feeding;
  private final Worker keeping;
  private final Worker training;
  private final RawFeed feed;
  private final Keeper keeper;
  private final LagGauges gauges;
  private final @Nullable Retraining retraining;
  private volatile @Nullable Throwable failure;

  RawReader(JobConfig config, Metrics metrics) {
    InstantSource clock = InstantSource.system();
    this.feeding = new Worker("feed", KafkaLogs.gathering(config.cluster()), this::fail);
    this.keeping = new Worker("keeper", new KafkaLogs(config.cluster()), this::fail);
    this.training = new Worker("trainer", new KafkaLogs(config.cluster()), this::fail);
    this.retraining =
        config.retrainEvery().isZero()
            ? null
            : new Retraining(config, training.logs(), metrics, clock);
    this.feed = new RawFeed(feeding.logs(), this::report, this::reportShrunk);
    this.keeper =
        new Keeper(
            config.keeper(),
            keeping.logs(),
            clock,
            new SecureRandom(),
            new TopicSetup(keeping.logs())::prepare,
            feed::tell);
    this.gauges = new LagGauges(keeper, keeping.logs(), metrics, clock);
  }

  @Override
  public void start() {
    feeding.start(
        () -> {
          List<Input> inputs = feed.poll(WAIT);
          if (!inputs.isEmpty()) {
            polls.put(0, inputs);
          }
        },
        () -> {});
    keeping.start(
        () -> {
          keeper.step(WAIT);
          gauges.measureIfDue();
        },
        keeper::close);
    if (retraining != null) {
      training.start(retraining::step, () -> {});
    }
  }

  private void report(TopicPartition partition, String problem) {
    keeper.report(partition, problem);
  }

  private void reportShrunk(TopicPartition partition, long readOffset) {
    keeper.reportShrunk(partition, readOffset);
  }

  private void fail(Throwable cause) {
    failure = cause;
    polls.notifyAvailable();
  }

  @Override
  public InputStatus pollNext(ReaderOutput<Input> output) {
    List<Input> inputs = polls.poll();
    if (failure != null) {
      throw new IllegalStateException("a thread of the source has failed", failure);
    }
    if (inputs == null) {
      return InputStatus.NOTHING_AVAILABLE;
    }
    inputs.forEach(output::collect);
    return InputStatus.MORE_AVAILABLE;
  }

  @Override
  public CompletableFuture<Void> isAvailable() {
    return polls.getAvailabilityFuture();
  }

  @Override
  public void addSplits(List<KafkaPartitionSplit> added) {
    splits.addAll(added);
    for (KafkaPartitionSplit split : added) {
      keeper.adopt(split.getTopicPartition());
      // Exactly one task has a topic's first partition.
      if (retraining != null && split.getPartition() == 0) {
        retraining.adopt(split.getTopic());
      }
    }
  }

  @Override
  public List<KafkaPartitionSplit> snapshotState(long checkpointId) {
    return List.copyOf(splits);
  }

  @Override
  public void notifyNoMoreSplits() {}

  @Override
  public void close() {
    feeding.close();
    keeping.close();
    training.close();
  }
}
