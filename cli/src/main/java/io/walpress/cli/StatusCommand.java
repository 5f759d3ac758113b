package io.walpress.cli;

import io.walpress.archive.ArchiveStatus;
import io.walpress.catalog.Mark;
import io.walpress.health.PartitionStatus;
import io.walpress.options.ByteSize;
import io.walpress.seek.LogReader;
import io.walpress.seek.StoredLog;
import io.walpress.topics.KafkaLogs;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "status",
    description = "Shows a log's range, lag, sizes and gaps. Exits 1 if something is wrong.")
final class StatusCommand implements Callable<Integer> {
  private static final String ROW = "%9s %12s %12s %12s %9s %12s %10s %10s %7s";

  record Report(
      String topic,
      boolean healthy,
      List<PartitionStatus> partitions,
      @Nullable ArchiveStatus wal) {}

  private final Streams streams;

  @Mixin private TopicOptions topic;

  @Option(names = "--json", description = "Print JSON.")
  private boolean json;

  StatusCommand(Streams streams) {
    this.streams = streams;
  }

  @Override
  public Integer call() throws IOException {
    try (KafkaLogs logs = topic.connect();
        LogReader reader = new LogReader(logs)) {
      StoredLog log = reader.log(topic.name());
      List<PartitionStatus> partitions =
          IntStream.range(0, log.partitions())
              .mapToObj(partition -> PartitionStatus.of(logs, log, partition))
              .toList();
      ArchiveStatus wal = WalReport.of(logs, log.topic(), false);
      boolean healthy =
          partitions.stream().allMatch(status -> status.problems().isEmpty())
              && WalReport.isHealthy(wal);
      Report report = new Report(log.topic(), healthy, partitions, wal);
      if (json) {
        Json.print(streams, report);
      } else {
        print(report);
        WalReport.print(wal, streams);
      }
      return healthy ? 0 : 1;
    }
  }

  private void print(Report report) throws IOException {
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
    for (PartitionStatus status : report.partitions()) {
      for (String problem : status.problems()) {
        streams.println(report.topic() + "-" + status.partition() + ": " + problem);
      }
    }
  }
}
