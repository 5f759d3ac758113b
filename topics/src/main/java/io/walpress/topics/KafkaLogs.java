package io.walpress.topics;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.walpress.codec.WalpressException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.errors.WakeupException;
import org.jspecify.annotations.Nullable;

/** {@link Logs} on a real cluster. Each client is made when it is first needed. */
public final class KafkaLogs implements Logs {
  /** Readers ask before they trust each fetch, so the answer is reused for a moment. */
  private static final long DESCRIPTION_NANOS = Duration.ofMillis(200).toNanos();

  /** Small enough for a step of bisection, large enough to scan with. It never waits for news. */
  private static final Map<String, Integer> PROBE =
      Map.of(
          "max.partition.fetch.bytes", 128 << 10,
          "fetch.max.wait.ms", 0,
          "max.poll.records", 10_000);

  /** A seek queues behind the fetch that is waiting for news, so that wait is short. */
  private static final Map<String, Integer> STREAM =
      Map.of(
          "max.partition.fetch.bytes",
          2 << 20,
          "fetch.max.bytes",
          16 << 20,
          "fetch.max.wait.ms",
          100,
          "max.poll.records",
          4000);

  private record Description(Topic topic, long atNanos) {}

  private static final int GATHER_BYTES = 256 << 10;

  private final Cluster cluster;
  private final Map<String, Integer> streamTuning = new HashMap<>(STREAM);
  private final Map<String, Description> descriptions = new HashMap<>();
  private final Semaphore wakeups = new Semaphore(0);
  private @Nullable Admin admin;
  private @Nullable Producer<byte[], byte[]> producer;
  private @Nullable Fetcher probe;
  private volatile @Nullable Fetcher stream;

  public KafkaLogs(Cluster cluster) {
    this.cluster = cluster;
  }

  /**
   * Logs whose {@link #poll} lets a trickle gather for a tenth of a second. That spares the broker
   * a fetch for each write.
   */
  public static KafkaLogs gathering(Cluster cluster) {
    KafkaLogs logs = new KafkaLogs(cluster);
    logs.streamTuning.put("fetch.min.bytes", GATHER_BYTES);
    return logs;
  }

  public Cluster cluster() {
    return cluster;
  }

  public Admin admin() {
    if (admin == null) {
      admin = cluster.newAdmin();
    }
    return admin;
  }

  @Override
  public @Nullable Topic describe(String topic) {
    Description known = descriptions.get(topic);
    return known != null && System.nanoTime() - known.atNanos() < DESCRIPTION_NANOS
        ? known.topic()
        : describeNow(topic);
  }

  @Nullable Topic describeNow(String name) {
    try {
      TopicDescription description =
          requireNonNull(
              cluster
                  .await(
                      admin().describeTopics(List.of(name)).allTopicNames(), "Describe on " + name)
                  .get(name));
      Uuid id = description.topicId();
      Topic topic =
          new Topic(
              id.getMostSignificantBits() ^ id.getLeastSignificantBits(),
              description.partitions().size());
      descriptions.put(name, new Description(topic, System.nanoTime()));
      return topic;
    } catch (WalpressException e) {
      if (e.getCause() instanceof UnknownTopicOrPartitionException) {
        descriptions.remove(name);
        return null;
      }
      throw e;
    }
  }

  private boolean exists(TopicPartition partition) {
    Description known = descriptions.get(partition.topic());
    if (known != null && partition.partition() < known.topic().partitions()) {
      return true;
    }
    Topic topic = describeNow(partition.topic());
    return topic != null && partition.partition() < topic.partitions();
  }

  @Override
  public Range range(TopicPartition partition) {
    if (!exists(partition)) {
      return new Range(0, 0);
    }
    ListOffsetsResult start = listOffset(partition, OffsetSpec.earliest());
    ListOffsetsResult end = listOffset(partition, OffsetSpec.latest());
    try {
      long first = offsetOf(start, partition);
      return new Range(first, Math.max(first, offsetOf(end, partition)));
    } catch (UnavailableException e) {
      // The topic may be gone, which the next call will find out.
      descriptions.remove(partition.topic());
      throw e;
    }
  }

  @Override
  public long highWatermark(TopicPartition partition) {
    return offsetOf(admin().listOffsets(Map.of(partition, OffsetSpec.latest())), partition);
  }

  @Override
  public @Nullable Long offsetForTime(TopicPartition partition, long time) {
    long offset = offsetOf(listOffset(partition, OffsetSpec.forTimestamp(time)), partition);
    return offset < 0 ? null : offset;
  }

  private ListOffsetsResult listOffset(TopicPartition partition, OffsetSpec spec) {
    return admin()
        .listOffsets(
            Map.of(partition, spec), new ListOffsetsOptions(IsolationLevel.READ_COMMITTED));
  }

  private long offsetOf(ListOffsetsResult result, TopicPartition partition) {
    return cluster.await(result.partitionResult(partition)).offset();
  }

  @Override
  public Slice read(TopicPartition partition, long offset) {
    awaitWakeup(Duration.ZERO);
    if (probe == null) {
      probe = new Fetcher(cluster.newConsumer(PROBE));
    }
    Fetcher fetcher = probe;
    fetcher.keepOnly(partition);
    Slice slice =
        cluster
            .call(() -> fetcher.poll(Map.of(partition, offset), cluster.timeout()))
            .get(partition);
    if (slice == null) {
      throw KafkaFailures.unavailable(cluster, null);
    }
    return slice;
  }

  @Override
  public Map<TopicPartition, Slice> poll(Map<TopicPartition, Long> wanted, Duration timeout) {
    if (wanted.isEmpty()) {
      awaitWakeup(timeout);
      return Map.of();
    }
    if (stream == null) {
      stream = new Fetcher(cluster.newConsumer(streamTuning));
    }
    Fetcher fetcher = stream;
    awaitWakeup(Duration.ZERO);
    try {
      return cluster.call(() -> fetcher.poll(wanted, timeout));
    } catch (WakeupException e) {
      // The consumer also keeps wake-ups that another call has delivered already.
      awaitWakeup(Duration.ZERO);
      return Map.of();
    }
  }

  /** Throws WakeupException if {@link #wakeup} has been called, or is within the timeout. */
  private void awaitWakeup(Duration timeout) {
    try {
      if (wakeups.tryAcquire(timeout.toNanos(), TimeUnit.NANOSECONDS)) {
        wakeups.drainPermits();
        throw new WakeupException();
      }
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
  }

  @Override
  public void release(TopicPartition partition) {
    Fetcher fetcher = stream;
    if (fetcher != null) {
      fetcher.release(partition);
    }
  }

  @Override
  public void put(TopicPartition partition, Map<String, byte @Nullable []> entries) {
    if (producer == null) {

      producer = cluster.newProducer("none", Map.of());
    }
    Producer<byte[], byte[]> sender = producer;
    List<Future<?>> sent = new ArrayList<>();
    for (Map.Entry<String, byte @Nullable []> entry : entries.entrySet()) {
      ProducerRecord<byte[], byte[]> record =
          new ProducerRecord<>(
              partition.topic(),
              partition.partition(),
              entry.getKey().getBytes(UTF_8),
              entry.getValue());
      Future<?> future = cluster.call(() -> sender.send(record));
      if (future.isDone()) {
        cluster.await(future);
      }
      sent.add(future);
    }
    sent.forEach(cluster::await);
  }

  @Override
  public void deleteBefore(Map<TopicPartition, Long> offsets) {
    Map<TopicPartition, RecordsToDelete> request = new HashMap<>();
    offsets.forEach(
        (partition, offset) -> request.put(partition, RecordsToDelete.beforeOffset(offset)));
    cluster.await(
        admin().deleteRecords(request).all(),
        "Delete on "
            + offsets.keySet().stream()
                .map(TopicPartition::topic)
                .distinct()
                .collect(joining(", ")));
  }

  @Override
  public void wakeup() {
    wakeups.release();
    Fetcher fetcher = stream;
    if (fetcher != null) {
      fetcher.consumer().wakeup();
    }
  }

  @Override
  public String toString() {
    return cluster.toString();
  }

  @Override
  public void close() {
    // Kafka's clients refuse to close on an interrupted thread.
    boolean interrupted = Thread.interrupted();
    Fetcher fetcher = stream;
    if (fetcher != null) {
      fetcher.close();
    }
    if (probe != null) {
      probe.close();
    }
    if (producer != null) {
      producer.close(Duration.ZERO);
    }
    if (admin != null) {
      admin.close(Duration.ZERO);
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
