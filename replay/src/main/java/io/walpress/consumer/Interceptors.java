package io.walpress.consumer;

import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerInterceptor;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The user's interceptors. As in Kafka, one that fails is logged and passed over. */
final class Interceptors<K, V> implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Interceptors.class);

  private final List<ConsumerInterceptor<K, V>> all;

  @SuppressWarnings("unchecked") // As in Kafka, the classes that a property names are trusted.
  Interceptors(ConsumerConfig config) {
    List<?> configured =
        config.getConfiguredInstances(
            ConsumerConfig.INTERCEPTOR_CLASSES_CONFIG, ConsumerInterceptor.class);
    this.all = (List<ConsumerInterceptor<K, V>>) configured;
  }

  ConsumerRecords<K, V> consumed(ConsumerRecords<K, V> records) {
    for (ConsumerInterceptor<K, V> interceptor : all) {
      try {
        records = interceptor.onConsume(records);
      } catch (RuntimeException e) {
        LOG.warn("an interceptor failed on records", e);
      }
    }
    return records;
  }

  void committed(Map<TopicPartition, OffsetAndMetadata> offsets) {
    for (ConsumerInterceptor<K, V> interceptor : all) {
      try {
        interceptor.onCommit(offsets);
      } catch (RuntimeException e) {
        LOG.warn("an interceptor failed on a commit", e);
      }
    }
  }

  @Override
  public void close() {
    all.forEach(ConsumerInterceptor::close);
  }
}
