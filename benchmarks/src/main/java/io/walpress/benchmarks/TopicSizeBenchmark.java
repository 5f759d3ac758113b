package io.walpress.benchmarks;

import io.walpress.file.MemoryFile;
import io.walpress.frame.LogRecord;
import io.walpress.frame.Settings;
import io.walpress.job.EmbeddedJob;
import io.walpress.topics.TopicNames;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.TopicPartition;

/**
 * Sizes on the broker's disk, of backlogs: the compressed topic beside Kafka's zstd and our files.
 */
final class TopicSizeBenchmark {
  private TopicSizeBenchmark() {}

  static void run(Setup setup) throws IOException {
    try (Broker broker = new Broker(setup)) {
      setup.print(measure(broker, setup.wal(), Records::ofWal));
      setup.print(measure(broker, setup.events(), Records::ofEvents));
    }
  }

  private static Table measure(Broker broker, List<Dataset> datasets, Records.Kind kind)
      throws IOException {
    String topic = broker.newTopic(datasets.size());
    List<Long> rawBytes = new ArrayList<>();
    for (Dataset dataset : datasets) {
      List<LogRecord> records = kind.of(List.of(dataset));
      TopicPartition partition = new TopicPartition(topic, rawBytes.size());
      rawBytes.add(broker.produce(partition, records, Records.bytes(records), "zstd"));
    }
    try (EmbeddedJob _ = broker.startJob(topic, 2)) {
      broker.awaitMarks(topic);
    }
    Table table =
        new Table("", "Ratio, Kafka's zstd", "Ratio, walpress", "Times smaller", "Topic ÷ files");
    for (int i = 0; i < datasets.size(); i++) {
      TopicPartition partition = new TopicPartition(topic, i);
      double kafkas = (double) broker.diskBytes(partition);
      double ours = (double) broker.diskBytes(TopicNames.compressed(partition));
      long raw = rawBytes.get(i);
      Dataset dataset = datasets.get(i);
      table.add(dataset.name(), raw / kafkas, raw / ours, kafkas / ours, ours / fileBytes(dataset));
    }
    return table.withMeans();
  }

  private static long fileBytes(Dataset dataset) throws IOException {
    long bytes = 0;
    try (MemoryFile file = new MemoryFile(Settings.DEFAULT, null)) {
      for (byte[] content : dataset.read()) {
        bytes += file.write(content);
      }
    }
    return bytes;
  }
}
