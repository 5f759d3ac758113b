package io.walpress.cluster;

import io.walpress.topics.KafkaLogs;
import io.walpress.topics.TopicNames;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import org.apache.kafka.common.TopicPartitionInfo;

/** What befalls the brokers. Each fault returns once every replica is in sync again. */
final class KafkaFaults {
  private final Brokers brokers;
  private final KafkaLogs logs;
  private final List<String> topics;
  private final Random random;
  private int turn;

  KafkaFaults(Brokers brokers, KafkaLogs logs, String topic, Random random) {
    this.brokers = brokers;
    this.logs = logs;
    this.topics =
        List.of(
            topic,
            TopicNames.compressed(topic),
            TopicNames.catalog(topic),
            TopicNames.dictionaries(topic));
    this.random = random;
    this.turn = random.nextInt(Brokers.COUNT);
  }

  void killBroker() {
    Node broker = next();
    broker.kill();
    awaitOneOutOfSync();
    broker.start();
    awaitInSync();
  }

  /** It wakes in the belief that it still leads its partitions. */
  void pauseBroker() throws InterruptedException {
    Node broker = next();
    broker.pause();
    awaitOneOutOfSync();
    Thread.sleep(random.nextInt(2000));
    broker.wake();
    awaitInSync();
  }

  void killAll(Load load, Duration downtime) throws InterruptedException {
    load.betweenRecords(() -> brokers.nodes().forEach(Node::kill));
    Thread.sleep(downtime.toMillis());
    brokers.nodes().forEach(Node::start);
    awaitInSync();
  }

  private Node next() {
    return brokers.nodes().get(turn++ % Brokers.COUNT);
  }

  private void awaitOneOutOfSync() {
    Waits.until(
        "a replica out of sync",
        () -> partitions().stream().anyMatch(partition -> partition.isr().size() < Brokers.COUNT));
  }

  void awaitInSync() {
    Waits.until(
        "three replicas in sync",
        () -> partitions().stream().allMatch(partition -> partition.isr().size() == Brokers.COUNT));
  }

  /** Those of the raw topic and of its companions. */
  List<TopicPartitionInfo> partitions() {
    return logs
        .cluster()
        .await(logs.admin().describeTopics(topics).allTopicNames())
        .values()
        .stream()
        .flatMap(topic -> topic.partitions().stream())
        .toList();
  }
}
