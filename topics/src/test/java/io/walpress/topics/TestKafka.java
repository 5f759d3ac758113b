package io.walpress.topics;

import io.walpress.embedded.EmbeddedKafka;
import io.walpress.frame.LogRecord;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Utils;
import org.awaitility.Awaitility;

/** One real broker that all tests of a JVM share, each with topics of its own. */
public final class TestKafka {
  private static final AtomicInteger TOPICS = new AtomicInteger();
  private static EmbeddedKafka broker;

  private TestKafka() {}

  public static synchronized String bootstrapServer() {
    if (broker == null) {
      try {
        Path data = Files.createTempDirectory("walpress-test-");
        broker = EmbeddedKafka.start(data, 0, Map.of("log.cleaner.backoff.ms", "200"));
        Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(data)));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return broker.bootstrapServer();
  }

  private static synchronized void stop(Path data) {
    try {
      broker.close();
      Utils.delete(data.toFile());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static Cluster cluster() {
    return Cluster.at(bootstrapServer());
  }

  /** A name that no topic has yet. */
  public static String newName() {
    return "log" + TOPICS.incrementAndGet();
  }

  /** A topic as its owner would create it, without companions. */
  public static String newTopic(int partitions, Map<String, String> settings) {
    return createTopic(cluster(), newName(), partitions, settings);
  }

  public static String createTopic(
      Cluster cluster, String name, int partitions, Map<String, String> settings) {
    try (KafkaLogs logs = new KafkaLogs(cluster)) {
      Admin admin = logs.admin();
      NewTopic topic = new NewTopic(name, partitions, (short) 1).configs(settings);
      cluster.await(admin.createTopics(List.of(topic)).all());
      Awaitility.await().pollInSameThread().until(() -> logs.describeNow(name) != null);
      return name;
    }
  }

  /** Produces the records' times, keys, headers and values. Kafka gives them new offsets. */
  public static void produce(Cluster cluster, TopicPartition partition, List<LogRecord> records) {
    try (Producer<byte[], byte[]> producer = cluster.newProducer("none", Map.of("linger.ms", 5))) {
      List<Future<?>> sent = new ArrayList<>();
      records.forEach(
          record -> sent.add(producer.send(KafkaRecords.toProducerRecord(partition, record))));
      sent.forEach(cluster::await);
    }
  }

  /** All that the partition holds now. */
  public static List<LogRecord> readAll(Logs logs, TopicPartition partition) {
    List<LogRecord> records = new ArrayList<>();
    Logs.Range range = logs.range(partition);
    for (long offset = range.start(); offset < range.end(); ) {
      Logs.Slice slice = logs.read(partition, offset);
      records.addAll(slice.records());
      offset = slice.next();
    }
    return records;
  }
}
