package io.walpress.consumer;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.Metric;
import org.apache.kafka.common.MetricName;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.metrics.KafkaMetric;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/**
 * The part of a consumer that is a plain KafkaConsumer on the raw topic: its place in the group and
 * its view of the cluster. That consumer's partitions are always paused, so it fetches nothing.
 */
abstract class GroupMember<K, V> implements Consumer<K, V> {
  final Consumer<byte[], byte[]> kafka;
  final BlockingCalls blocking = new BlockingCalls();
  final Duration defaultTimeout;

  GroupMember(ConsumerConfig config) {
    Map<String, Object> properties = new HashMap<>(config.originals());
    // Its own positions mean nothing: they are never to fail, be committed or be seen.
    properties.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "latest");
    properties.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
    properties.remove(ConsumerConfig.INTERCEPTOR_CLASSES_CONFIG);
    this.kafka =
        new KafkaConsumer<>(properties, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    this.defaultTimeout =
        Duration.ofMillis(config.getInt(ConsumerConfig.DEFAULT_API_TIMEOUT_MS_CONFIG));
  }

  @Override
  public Set<TopicPartition> assignment() {
    return kafka.assignment();
  }

  @Override
  public Set<String> subscription() {
    return kafka.subscription();
  }

  @Override
  public Map<TopicPartition, OffsetAndMetadata> committed(Set<TopicPartition> partitions) {
    return committed(partitions, defaultTimeout);
  }

  @Override
  public Map<TopicPartition, OffsetAndMetadata> committed(
      Set<TopicPartition> partitions, Duration timeout) {
    return blocking.call(timeout, () -> kafka.committed(partitions, timeout));
  }

  @Override
  public List<PartitionInfo> partitionsFor(String topic) {
    return partitionsFor(topic, defaultTimeout);
  }

  @Override
  public List<PartitionInfo> partitionsFor(String topic, Duration timeout) {
    return blocking.call(timeout, () -> kafka.partitionsFor(topic, timeout));
  }

  @Override
  public Map<String, List<PartitionInfo>> listTopics() {
    return listTopics(defaultTimeout);
  }

  @Override
  public Map<String, List<PartitionInfo>> listTopics(Duration timeout) {
    return blocking.call(timeout, () -> kafka.listTopics(timeout));
  }

  @Override
  public ConsumerGroupMetadata groupMetadata() {
    return kafka.groupMetadata();
  }

  @Override
  public void enforceRebalance() {
    kafka.enforceRebalance();
  }

  @Override
  public void enforceRebalance(String reason) {
    kafka.enforceRebalance(reason);
  }

  /** Those of the group membership. The fetch metrics among them stay at zero. */
  @Override
  public Map<MetricName, ? extends Metric> metrics() {
    return kafka.metrics();
  }

  @Override
  public void registerMetricForSubscription(KafkaMetric metric) {
    kafka.registerMetricForSubscription(metric);
  }

  @Override
  public void unregisterMetricFromSubscription(KafkaMetric metric) {
    kafka.unregisterMetricFromSubscription(metric);
  }

  @Override
  public Uuid clientInstanceId(Duration timeout) {
    return blocking.call(timeout, () -> kafka.clientInstanceId(timeout));
  }

  @Override
  public void close() {
    close(CloseOptions.groupMembershipOperation(CloseOptions.GroupMembershipOperation.DEFAULT));
  }

  @Override
  @SuppressWarnings("deprecation") // The interface still has it.
  public void close(Duration timeout) {
    close(CloseOptions.timeout(timeout));
  }
}
