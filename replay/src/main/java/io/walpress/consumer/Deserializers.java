package io.walpress.consumer;

import static java.util.Objects.requireNonNull;

import io.walpress.frame.LogRecord;
import io.walpress.topics.KafkaRecords;
import java.nio.ByteBuffer;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RecordDeserializationException;
import org.apache.kafka.common.errors.RecordDeserializationException.DeserializationExceptionOrigin;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.Deserializer;
import org.jspecify.annotations.Nullable;

/** The user's deserializers, called and failing as they would under KafkaConsumer. */
final class Deserializers<K, V> implements AutoCloseable {
  private final Deserializer<K> keys;
  private final Deserializer<V> values;

  /** Takes those that are given, and makes the others from the configuration. */
  Deserializers(
      ConsumerConfig config, @Nullable Deserializer<K> keys, @Nullable Deserializer<V> values) {
    this.keys = keys != null ? keys : configured(config, true);
    this.values = values != null ? values : configured(config, false);
  }

  @SuppressWarnings("unchecked") // As in Kafka, the class that a property names is taken on trust.
  private static <T> Deserializer<T> configured(ConsumerConfig config, boolean isKey) {
    String property =
        isKey
            ? ConsumerConfig.KEY_DESERIALIZER_CLASS_CONFIG
            : ConsumerConfig.VALUE_DESERIALIZER_CLASS_CONFIG;
    Deserializer<T> deserializer =
        requireNonNull(config.getConfiguredInstance(property, Deserializer.class));
    deserializer.configure(config.originals(), isKey);
    return deserializer;
  }

  ConsumerRecord<K, V> convert(TopicPartition partition, LogRecord record) {
    Headers headers = KafkaRecords.headers(record);
    return new ConsumerRecord<>(
        partition.topic(),
        partition.partition(),
        record.offset(),
        record.timestamp(),
        KafkaRecords.timestampType(record),
        size(record.key()),
        size(record.value()),
        deserialize(keys, DeserializationExceptionOrigin.KEY, partition, record, headers),
        deserialize(values, DeserializationExceptionOrigin.VALUE, partition, record, headers),
        headers,
        Optional.empty());
  }

  private static <T> @Nullable T deserialize(
      Deserializer<T> deserializer,
      DeserializationExceptionOrigin origin,
      TopicPartition partition,
      LogRecord record,
      Headers headers) {
    byte[] bytes = origin == DeserializationExceptionOrigin.KEY ? record.key() : record.value();
    try {
      if (bytes == null) {
        return null;
      }
      // Given a buffer, that one would copy what is already the record's own array.
      return deserializer.getClass().equals(ByteArrayDeserializer.class)
          ? deserializer.deserialize(partition.topic(), bytes)
          : deserializer.deserialize(partition.topic(), headers, ByteBuffer.wrap(bytes));
    } catch (RuntimeException e) {
      throw new RecordDeserializationException(
          origin,
          partition,
          record.offset(),
          record.timestamp(),
          KafkaRecords.timestampType(record),
          wrap(record.key()),
          wrap(record.value()),
          headers,
          "%s: cannot deserialize the %s at offset %d; seek past it to go on"
              .formatted(partition, origin, record.offset()),
          e);
    }
  }

  private static int size(byte @Nullable [] bytes) {
    return bytes == null ? ConsumerRecord.NULL_SIZE : bytes.length;
  }

  private static @Nullable ByteBuffer wrap(byte @Nullable [] bytes) {
    return bytes == null ? null : ByteBuffer.wrap(bytes);
  }

  @Override
  public void close() {
    keys.close();
    values.close();
  }
}
