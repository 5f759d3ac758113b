package io.walpress.cli;

import io.walpress.archive.ArchiveStatus;
import io.walpress.health.Verification;
import io.walpress.options.ByteSize;
import io.walpress.seek.LogReader;
import io.walpress.seek.StoredLog;
import io.walpress.topics.KafkaLogs;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "verify",
    description = "Decodes and checks a whole log. Exits 1 on a gap or damage.")
final class VerifyCommand implements Callable<Integer> {
  record Report(
      String topic, boolean healthy, List<Verification> partitions, @Nullable ArchiveStatus wal) {}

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
        LogReader reader = new LogReader(logs);
        Progress progress = new Progress(streams, "Verifying", Input.UNKNOWN)) {
      StoredLog log = reader.log(topic.name());
      for (int partition = 0; partition < log.partitions(); partition++) {
        partitions.add(
            Verification.of(
                logs, log.partition(partition), record -> progress.add(record.bytes())));
      }
      wal = WalReport.of(logs, log.topic(), true);
    }
    boolean healthy =
        partitions.stream().allMatch(partition -> partition.losses().isEmpty())
            && WalReport.isHealthy(wal);
    Report report = new Report(topic.name(), healthy, partitions, wal);
    if (json) {
      Json.print(streams, report);
    } else {
      print(report);
      WalReport.print(wal, streams);
    }
    return healthy ? 0 : 1;
  }

  private void print(Report report) throws IOException {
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
