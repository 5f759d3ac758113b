package io.walpress.simulation;

import io.walpress.compress.Compressor;
import io.walpress.compress.RawFeed;
import io.walpress.compress.Timing;
import io.walpress.frame.Settings;
import io.walpress.job.NoMetrics;
import io.walpress.keeper.Keeper;
import io.walpress.topics.TopicNames;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import org.apache.kafka.common.TopicPartition;

/**
 * One task of the job: the real feed, compressor and keeper, and a sink that can be told to fail.
 */
final class Task implements AutoCloseable {
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Unsent(TopicPartition partition, byte[] frame) {}

  private final MemoryKafka kafka;
  private final Random random;
  private final Consumer<String> onStop;
  private final RawFeed feed;
  private final Compressor compressor;
  private final Keeper keeper;
  private final ArrayDeque<Unsent> sink = new ArrayDeque<>();

  /**
   * Adopts the partitions.
   *
   * @param setup stands for the check of the companion topics
   * @param onStop hears that the feed has stopped a partition, before the keeper does
   */
  Task(
      MemoryKafka kafka,
      Random random,
      List<TopicPartition> partitions,
      Duration keepRaw,
      Runnable setup,
      Consumer<String> onStop) {
    this.onStop = onStop;
    this.kafka = kafka;
    this.random = random;
    // Budgets either never bind or always do.
    long budgetBytes = random.nextInt(5) == 0 ? 1 : 1L << 30;
    this.feed = new RawFeed(kafka, this::report, this::reportShrunk);
    this.compressor =
        new Compressor(
            new Compressor.Config(
                new Settings("zstd", 512 << random.nextInt(3), 256),
                Timing.withLinger(Duration.ofMillis(500)),
                budgetBytes),
            kafka,
            random,
            new NoMetrics(),
            (raw, frame) -> sink.add(new Unsent(TopicNames.compressed(raw), frame)));
    this.keeper =
        new Keeper(
            new Keeper.Config(keepRaw, Duration.ofSeconds(3), budgetBytes, true),
            kafka,
            kafka,
            random,
            topic -> {
              setup.run();
              return 1 << 20;
            },
            feed::tell);
    partitions.forEach(keeper::adopt);
  }

  void report(TopicPartition partition, String problem) {
    onStop.accept(partition + " stopped: " + problem);
    keeper.report(partition, problem);
  }

  private void reportShrunk(TopicPartition partition, long readOffset) {
    onStop.accept(partition + " has shrunk");
    keeper.reportShrunk(partition, readOffset);
  }

  void compress() {
    feed.poll(Duration.ZERO).forEach(compressor::accept);
    compressor.tick();
  }

  /** Sends some frames, each of which is lost or doubled with that probability. */
  void send(double failure) {
    for (int count = 1 + random.nextInt(8); count > 0 && !sink.isEmpty(); count--) {
      Unsent unsent = random.nextDouble() < failure ? sink.element() : sink.remove();
      if (random.nextDouble() >= failure) {
        kafka.partition(unsent.partition).append(null, unsent.frame);
      }
    }
  }

  void keep() {
    for (int count = 1 + random.nextInt(8); count > 0; count--) {
      keeper.step(Duration.ZERO);
    }
  }

  @Override
  public void close() {
    compressor.close();
    keeper.close();
  }
}
