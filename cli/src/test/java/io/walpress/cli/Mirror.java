package io.walpress.cli;

import io.walpress.frame.LogRecord;
import io.walpress.topics.Cluster;
import io.walpress.topics.KafkaLogs;
import io.walpress.topics.TestKafka;
import io.walpress.topics.TopicSetup;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;

/** A copy of one log of {@link TestKafka} on another cluster, which arrives topic by topic. */
final class Mirror {
  static final String FRAMES = ".compressed";
  static final String CATALOG = ".catalog";
  static final String DICTIONARIES = ".dictionaries";

  private static final int OFFSET_SHIFT = 37;

  private final Cluster target;
  private final String topic;

  /** Creates an empty raw topic, and companions whose offsets differ from their originals'. */
  Mirror(Cluster target, String topic) {
    this.target = target;
    this.topic = topic;
    TestKafka.createTopic(target, topic, 1, Map.of());
    LogRecord filler = new LogRecord(0, 0, LogRecord.TimeType.CREATE, null, List.of(), null);
    try (KafkaLogs logs = new KafkaLogs(target)) {
      new TopicSetup(logs).prepare(topic);
      TestKafka.produce(target, partition(FRAMES), Collections.nCopies(OFFSET_SHIFT, filler));
      logs.deleteBefore(Map.of(partition(FRAMES), (long) OFFSET_SHIFT));
    }
  }

  /** Copies what {@code transit} makes of the companion's records. */
  void copy(String suffix, UnaryOperator<List<LogRecord>> transit) {
    try (KafkaLogs source = new KafkaLogs(TestKafka.cluster())) {
      List<LogRecord> records = TestKafka.readAll(source, partition(suffix));
      TestKafka.produce(target, partition(suffix), transit.apply(records));
    }
  }

  void copy(String suffix) {
    copy(suffix, Mirror::withRestarts);
  }

  /** As a copier that keeps restarting from a little way back. */
  static List<LogRecord> withRestarts(List<LogRecord> records) {
    List<LogRecord> copied = new ArrayList<>();
    for (int from = 0; from < records.size(); from += 5) {
      copied.addAll(records.subList(from, Math.min(records.size(), from + 8)));
    }
    return copied;
  }

  /** Runs a command on the copy. */
  Outcome run(Object... words) {
    return Outcome.run(
        Stream.concat(Stream.of(words), Stream.of("--topic", topic, "--bootstrap-server", target))
            .toArray());
  }

  private TopicPartition partition(String suffix) {
    return new TopicPartition(topic + suffix, 0);
  }
}
