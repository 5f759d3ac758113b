package io.walpress.cli;

import io.walpress.codec.WalpressException;
import io.walpress.frame.LogRecord;
import io.walpress.seek.StoredLog;
import io.walpress.topics.Appender;
import io.walpress.topics.KafkaLogs;
import io.walpress.topics.KafkaRecords;
import io.walpress.topics.TopicSetup;
import java.time.Duration;
import org.apache.kafka.common.TopicPartition;

/** Records into another topic, with their times, keys and headers, partition for partition. */
final class TopicOutput implements RecordOutput {
  private final String topic;
  private final int partitions;
  private final long oldestKeptTime;
  private final Appender appender;

  TopicOutput(KafkaLogs logs, StoredLog source, String topic) {
    if (topic.equals(source.topic())) {
      throw new WalpressException("--to-topic must differ from --topic");
    }
    TopicSetup setup = new TopicSetup(logs);
    this.topic = topic;
    this.partitions = setup.createForReplay(topic, source.partitions()).partitions();
    Duration retention = setup.retention(topic);
    boolean restamps =
        setup.settings(topic).get("message.timestamp.type").value().equals("LogAppendTime");
    this.oldestKeptTime =
        retention == null || restamps ? 0 : System.currentTimeMillis() - retention.toMillis();
    this.appender = new Appender(logs.cluster());
  }

  @Override
  public void write(TopicPartition partition, LogRecord record) {
    if (record.timestamp() >= 0 && record.timestamp() < oldestKeptTime) {
      throw new WalpressException(
          "offset %d is older than the retention.ms of %s, so Kafka would drop it at once; raise that, or name a new topic"
              .formatted(record.offset(), topic));
    }
    TopicPartition target = new TopicPartition(topic, partition.partition() % partitions);
    appender.send(KafkaRecords.toProducerRecord(target, record));
  }

  @Override
  public void flush() {
    appender.finish();
  }

  @Override
  public void close() {
    appender.close();
  }
}
