package io.walpress.benchmarks;

import io.walpress.catalog.Catalog;
import io.walpress.catalog.Mark;
import io.walpress.embedded.EmbeddedKafka;
import io.walpress.frame.LogRecord;
import io.walpress.job.EmbeddedJob;
import io.walpress.job.JobOptions;
import io.walpress.topics.Cluster;
import io.walpress.topics.KafkaLogs;
import io.walpress.topics.KafkaRecords;
import io.walpress.topics.TopicNames;
import io.walpress.topics.TopicSetup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Utils;

/** A scratch broker in this process, and what the Kafka benchmarks do with it. */
final class Broker implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  final Cluster cluster;
  final KafkaLogs logs;
  private final Path data;
  private final EmbeddedKafka kafka;
  private int topics;

  Broker(Setup setup) throws IOException {
    data = Files.createTempDirectory(setup.target(), "kafka");
    kafka = EmbeddedKafka.start(data, 0, Map.of("log.segment.delete.delay.ms", "0"));
    cluster =
        new Cluster(
            Map.of(
                "bootstrap.servers",
                address(),
                "default.api.timeout.ms",
                (int) PATIENCE.toMillis()));
    logs = new KafkaLogs(cluster);
  }

  String address() {
    return kafka.bootstrapServer();
  }

  /** A topic that nothing expires from, and that the job leaves whole. */
  String newTopic(int partitions) {
    String topic = "topic" + topics++;
    new TopicSetup(logs).createForReplay(topic, partitions);
    return topic;
  }

  /**
   * Produces the records over and over, in batches of 1 MiB, until there are at least that many
   * bytes. Returns how many there are.
   */
  long produce(TopicPartition partition, List<LogRecord> records, long bytes, String compression) {
    long sent = 0;
    try (Producer<byte[], byte[]> producer =
        cluster.newProducer(
            compression,
            Map.of("batch.size", 1 << 20, "linger.ms", 10_000, "buffer.memory", 128 << 20))) {
      Future<?> last;
      int count = 0;
      do {
        LogRecord record = records.get(count++ % records.size());
        last = producer.send(KafkaRecords.toProducerRecord(partition, record));
        sent += record.bytes();
      } while (sent < bytes);
      producer.flush();
      cluster.await(last);
    }
    return sent;
  }

  EmbeddedJob startJob(String topic, int parallelism, String... options) {
    String[] words =
        Stream.concat(Stream.of("--topic", topic), Stream.of(options)).toArray(String[]::new);
    return EmbeddedJob.start(JobOptions.parse(cluster, words), parallelism);
  }

  /** Runs the job until the whole topic is compressed. */
  void compress(String topic) {
    try (EmbeddedJob _ = startJob(topic, 1, "--linger=500ms")) {
      awaitMarks(topic);
    }
  }

  void awaitMarks(String topic) {
    long end = endOffsets(topic);
    Catalog catalog = new Catalog(logs, topic);
    await(() -> markOffsets(catalog, topic) >= end);
  }

  /** The sum over the partitions. */
  long markOffsets(Catalog catalog, String topic) {
    catalog.refresh();
    long sum = 0;
    for (TopicPartition partition : partitions(topic).toList()) {
      Mark mark = catalog.mark(partition.partition());
      sum += mark == null ? 0 : mark.offset();
    }
    return sum;
  }

  /** The sum over the partitions. */
  long endOffsets(String topic) {
    return partitions(topic).mapToLong(partition -> logs.range(partition).end()).sum();
  }

  Stream<TopicPartition> partitions(String topic) {
    return IntStream.range(0, logs.require(topic).partitions())
        .mapToObj(number -> new TopicPartition(topic, number));
  }

  /** The size of the partition's log files, with all of Kafka's own headers. */
  long diskBytes(TopicPartition partition) throws IOException {
    try (Stream<Path> files = Files.list(data.resolve("log").resolve(partition.toString()))) {
      return files
          .filter(file -> file.toString().endsWith(".log"))
          .mapToLong(file -> file.toFile().length())
          .sum();
    }
  }

  void delete(String... names) {
    cluster.await(logs.admin().deleteTopics(List.of(names)).all());
    await(() -> Stream.of(names).allMatch(name -> logs.describe(name) == null));
  }

  void deleteCompanions(String topic) {
    delete(TopicNames.compressed(topic), TopicNames.catalog(topic), TopicNames.dictionaries(topic));
  }

  static void await(BooleanSupplier condition) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - start > PATIENCE.toNanos()) {
        throw new IllegalStateException("no progress in " + PATIENCE);
      }
      LockSupport.parkNanos(Duration.ofMillis(25).toNanos());
    }
  }

  @Override
  public void close() throws IOException {
    logs.close();
    kafka.close();
    Utils.delete(data.toFile());
  }
}
