package io.walpress.cli;

import io.walpress.archive.ArchiveStatus;
import io.walpress.health.Verification;
import io.walpress.options.ByteSize;
import io.walpress.seek.StoredLog;
import io.walpress.topics.KafkaLogs;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "verify",
    description = "Decodes and checks a whole log. Exits 1 on a gap or damage.")
final class VerifyCommand implements Callable<Integer> {
  private final Streams streams;

  @Mixin private TopicOptions topic;

  @Option(names = "--json", description = "Print JSON.")
  private boolean json;

  VerifyCommand(Streams streams) {
    this.streams = streams;
  }

  @Override
  public Integer call() throws IOException {
    List<Verification> partitions = new ArrayList<>();
    ArchiveStatus wal;
    try (KafkaLogs logs = topic.connect();
        Progress progress = new Progress(streams, "Verifying", Input.UNKNOWN)) {
      StoredLog log = new StoredLog(logs, topic.name());
      for (int partition = 0; partition < log.partitions(); partition++) {
        partitions.add(
            Verification.of(
                logs, log.partition(partition), record -> progress.add(record.bytes())));
      }
      wal = WalReport.of(logs, log.topic(), true);
    }
    return HealthReport.of(topic.name(), partitions, Verification::losses, wal)
        .print(streams, json, this::print);
  }

  private void print(HealthReport<Verification> report) throws IOException {
    long records = 0;
    long bytes = 0;
    for (Verification partition : report.partitions()) {
      records += partition.records();
      bytes += partition.bytes();
      for (Verification.Loss loss : partition.losses()) {
        streams.println(loss.message());
      }
    }
    streams.println(
        "%s: %d records (%s) are intact%s."
            .formatted(
                report.topic(),
                records,
                ByteSize.format(bytes),
                report.healthy() ? ", and none is missing" : ", but others are not"));
  }
}
