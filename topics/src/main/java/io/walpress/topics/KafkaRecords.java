package io.walpress.topics;

import io.walpress.codec.Header;
import io.walpress.frame.LogRecord;
import io.walpress.frame.LogRecord.TimeType;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;

/** Between Kafka's records and ours. */
public final class KafkaRecords {
  private KafkaRecords() {}

  public static LogRecord toLogRecord(ConsumerRecord<byte[], byte[]> record) {
    org.apache.kafka.common.header.Header[] kafkaHeaders = record.headers().toArray();
    List<Header> headers = kafkaHeaders.length == 0 ? List.of() : new ArrayList<>();
    for (org.apache.kafka.common.header.Header header : kafkaHeaders) {
      headers.add(new Header(header.key(), header.value()));
    }
    TimeType type =
        switch (record.timestampType()) {
          case CREATE_TIME -> TimeType.CREATE;
          case LOG_APPEND_TIME -> TimeType.LOG_APPEND;
          case NO_TIMESTAMP_TYPE -> TimeType.NONE;
        };
    return new LogRecord(
        record.offset(), record.timestamp(), type, record.key(), headers, record.value());
  }

  /** The record as one to send. It is stamped anew only if it has no time. */
  public static ProducerRecord<byte[], byte[]> toProducerRecord(
      TopicPartition partition, LogRecord record) {
    return new ProducerRecord<>(
        partition.topic(),
        partition.partition(),
        record.timestamp() < 0 ? null : record.timestamp(),
        record.key(),
        record.value(),
        headers(record));
  }

  public static TimestampType timestampType(LogRecord record) {
    return switch (record.timeType()) {
      case CREATE -> TimestampType.CREATE_TIME;
      case LOG_APPEND -> TimestampType.LOG_APPEND_TIME;
      case NONE -> TimestampType.NO_TIMESTAMP_TYPE;
    };
  }

  public static Headers headers(LogRecord record) {
    Headers headers = new RecordHeaders();
    for (Header header : record.headers()) {
      headers.add(header.name(), header.value());
    }
    return headers;
  }
}
