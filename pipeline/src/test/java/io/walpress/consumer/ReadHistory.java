package io.walpress.consumer;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;

/** An example: prints a topic from a point in time to its present end. */
public final class ReadHistory {
  private ReadHistory() {}

  /** Takes the server, the topic, and a time such as 2026-03-01T00:00:00Z. */
  public static void main(String[] args) {
    read(args[0], args[1], Instant.parse(args[2]), System.out::println);
  }

  static void read(
      String server, String topic, Instant since, java.util.function.Consumer<String> out) {
    Properties properties = new Properties();
    properties.put("bootstrap.servers", server);
    properties.put("key.deserializer", StringDeserializer.class.getName());
    properties.put("value.deserializer", StringDeserializer.class.getName());

    // This constructor is all that differs from a program that uses KafkaConsumer.
    try (Consumer<String, String> consumer = new WalpressConsumer<>(properties)) {
      Map<TopicPartition, Long> times = new HashMap<>();
      for (PartitionInfo info : consumer.partitionsFor(topic)) {
        times.put(new TopicPartition(topic, info.partition()), since.toEpochMilli());
      }
      consumer.assign(times.keySet());
      Map<TopicPartition, Long> ends = consumer.endOffsets(times.keySet());
      consumer
          .offsetsForTimes(times)
          .forEach((partition, first) ->
              consumer.seek(partition, first == null ? ends.get(partition) : first.offset()));

      while (ends.keySet().stream().anyMatch(each -> consumer.position(each) < ends.get(each))) {
        for (ConsumerRecord<String, String> record : consumer.poll(Duration.ofSeconds(1))) {
          out.accept(record.partition() + "@" + record.offset() + " " + record.value());
        }
      }
    }
  }
}
