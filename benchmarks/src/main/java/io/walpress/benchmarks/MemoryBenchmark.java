package io.walpress.benchmarks;

import io.walpress.catalog.Catalog;
import io.walpress.frame.LogRecord;
import io.walpress.topics.KafkaRecords;
import io.walpress.topics.TopicNames;
import io.walpress.topics.TopicSetup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.TopicPartition;

/** The peak resident memory of {@code walpress run} as a process of its own. It needs Linux. */
final class MemoryBenchmark {
  private static final int PARTITIONS = 1000;
  private static final int BUSY = 4;
  private static final int SECONDS = 30;
  private static final int RECORD_BYTES = 64 << 20;

  private final Setup setup;
  private final Broker broker;

  private MemoryBenchmark(Setup setup, Broker broker) {
    this.setup = setup;
    this.broker = broker;
  }

  static void run(Setup setup) throws IOException, InterruptedException {
    try (Broker broker = new Broker(setup)) {
      MemoryBenchmark benchmark = new MemoryBenchmark(setup, broker);
      benchmark.largeRecord();
      benchmark.manyPartitions(Records.ofEvents(setup.events()));
    }
  }

  /** The busy partitions share the events; each of the others gets one of them every 5 seconds. */
  @SuppressWarnings("FutureReturnValueIgnored") // The marks show that all has arrived.
  private void manyPartitions(List<LogRecord> records) throws IOException, InterruptedException {
    Table table = new Table("", "Peak MiB", "Busy partitions, stored MiB");
    for (int partitions : List.of(BUSY, PARTITIONS)) {
      String topic = broker.newTopic(partitions);
      int share = records.size() / BUSY;
      Process job = start(topic, "");
      try (Producer<byte[], byte[]> producer =
          broker.cluster.newProducer("lz4", Map.of("linger.ms", 50, "batch.size", 64 << 10))) {
        for (int second = 0; second < SECONDS; second++) {
          for (int number = 0; number < partitions; number++) {
            int from = number < BUSY ? number * share + second * share / SECONDS : number + second;
            int count = number < BUSY ? share / SECONDS : (number + second) % 5 == 0 ? 1 : 0;
            for (LogRecord record : records.subList(from, from + count)) {
              producer.send(
                  KafkaRecords.toProducerRecord(new TopicPartition(topic, number), record));
            }
          }
          Thread.sleep(1000);
        }
        producer.flush();
        broker.awaitMarks(topic);
        double stored = 0;
        for (int number = 0; number < BUSY; number++) {
          stored +=
              (double) broker.diskBytes(TopicNames.compressed(new TopicPartition(topic, number)));
        }
        table.add(partitions + " partitions", peakMiB(job), stored / (1 << 20));
      } finally {
        job.destroyForcibly().waitFor();
      }
    }
    setup.print(table);
  }

  /** In a heap that has room for the job, the record, and one more copy of it. */
  private void largeRecord() throws IOException, InterruptedException {
    Table table = new Table("-Xmx256m", "Peak MiB");
    TopicPartition partition = new TopicPartition(broker.newTopic(1), 0);
    Process job = start(partition.topic(), "-Xmx256m");
    try {
      for (int bytes : List.of(1 << 20, RECORD_BYTES)) {
        byte[] value = new byte[bytes];
        new Random(1).nextBytes(value);
        broker.produce(partition, List.of(Records.record(-1, null, value)), 1, "none");
        broker.awaitMarks(partition.topic());
        table.add("After a record of " + (bytes >> 20) + " MiB", peakMiB(job));
      }
    } finally {
      job.destroyForcibly().waitFor();
    }
    setup.print(table);
  }

  /** Returns once the job has taken up every partition. */
  private Process start(String topic, String javaOptions) throws IOException {
    new TopicSetup(broker.logs).prepare(topic);
    ProcessBuilder command =
        new ProcessBuilder(
                setup.walpress().toString(),
                "run",
                "--topic=" + topic,
                "--bootstrap-server=" + broker.address())
            .redirectError(ProcessBuilder.Redirect.INHERIT);
    command.environment().put("WALPRESS_JAVA_OPTS", javaOptions);
    Process job = command.start();
    Catalog catalog = new Catalog(broker.logs, topic);
    Broker.await(() -> {
      catalog.refresh();
      return broker.partitions(topic).allMatch(each -> catalog.mark(each.partition()) != null);
    });
    return job;
  }

  private static double peakMiB(Process process) throws IOException {
    return Files.readAllLines(Path.of("/proc", String.valueOf(process.pid()), "status")).stream()
            .filter(line -> line.startsWith("VmHWM"))
            .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
            .sum()
        / 1024.0;
  }
}
