package io.walpress.cli;

import io.walpress.archive.ArchiveStatus;
import io.walpress.catalog.Mark;
import io.walpress.health.PartitionStatus;
import io.walpress.options.ByteSize;
import io.walpress.seek.StoredLog;
import io.walpress.topics.KafkaLogs;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "status",
    description = "Shows a log's range, lag, sizes and gaps. Exits 1 if something is wrong.")
final class StatusCommand implements Callable<Integer> {
  private static final String ROW = "%9s %12s %12s %12s %9s %12s %10s %10s %7s";

  private final Streams streams;

  @Mixin private TopicOptions topic;

  @Option(names = "--json", description = "Print JSON.")
  private boolean json;

  StatusCommand(Streams streams) {
    this.streams = streams;
  }

  @Override
  public Integer call() throws IOException {
    try (KafkaLogs logs = topic.connect()) {
      StoredLog log = new StoredLog(logs, topic.name());
      List<PartitionStatus> partitions =
          IntStream.range(0, log.partitions())
              .mapToObj(partition -> PartitionStatus.of(logs, log, partition))
              .toList();
      ArchiveStatus wal = WalReport.of(logs, log.topic(), false);
      return HealthReport.of(log.topic(), partitions, PartitionStatus::problems, wal)
          .print(streams, json, this::print);
    }
  }

  private void print(HealthReport<PartitionStatus> report) throws IOException {
    streams.println(
        ROW.formatted(
            "partition",
            "start",
            "end",
            "mark",
            "lag",
            "raw start",
            "original",
            "stored",
            "ratio"));
    for (PartitionStatus status : report.partitions()) {
      Mark.Totals totals = status.totals();
      double ratio = (double) totals.rawBytes() / totals.storedBytes();
      streams.println(
          ROW.formatted(
              status.partition(),
              status.startOffset(),
              status.endOffset(),
              status.mark() == null ? "-" : status.mark(),
              status.lagRecords(),
              status.rawStartOffset(),
              ByteSize.format(totals.rawBytes()),
              ByteSize.format(totals.storedBytes()),
              totals.storedBytes() == 0 ? "-" : String.format(Locale.ROOT, "%.2f", ratio)));
    }
    streams.println(
        report.partitions().getFirst().deletesRaw()
            ? "The job deletes raw records once they are compressed."
            : "The job does not delete raw records here; only the topic's own retention does.");
    for (PartitionStatus status : report.partitions()) {
      for (String problem : status.problems()) {
        streams.println(report.topic() + "-" + status.partition() + ": " + problem);
      }
    }
  }
}
