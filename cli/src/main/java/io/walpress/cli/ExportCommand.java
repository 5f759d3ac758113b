package io.walpress.cli;

import static java.util.Objects.requireNonNullElse;

import io.walpress.archive.Export;
import io.walpress.archive.Lineage;
import io.walpress.archive.Lineages;
import io.walpress.archive.LsnRange;
import io.walpress.archive.WalArchive;
import io.walpress.codec.WalpressException;
import io.walpress.codec.wal.Lsn;
import io.walpress.topics.KafkaLogs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "export",
    description = "Writes PostgreSQL WAL to a folder as plain segment and history files.",
    footer =
        "%nA segment that is not complete gets the suffix .partial. With a gap in the range, it writes what there is and exits 1.")
final class ExportCommand implements Callable<Integer> {
  private final Streams streams;

  @Mixin TopicOptions topic;

  @Option(
      names = "--from-lsn",
      paramLabel = "LSN",
      converter = LsnConverter.class,
      description = "Begin with the segment that holds this. Default: the first.")
  @Nullable Long fromLsn;

  @Option(
      names = "--to-lsn",
      paramLabel = "LSN",
      converter = LsnConverter.class,
      description = "End with the segment that holds this. Default: the last.")
  @Nullable Long toLsn;

  @Option(
      names = "--timeline",
      paramLabel = "N",
      description = "Follow this timeline's history. Default: the newest.")
  @Nullable Integer timeline;

  @Option(
      names = {"-f", "--force"},
      description = "Overwrite files that exist.")
  boolean force;

  @Parameters(paramLabel = "DIR", description = "The folder, which is created if it is missing.")
  Path folder;

  ExportCommand(Streams streams) {
    this.streams = streams;
  }

  @Override
  public Integer call() throws IOException {
    try (KafkaLogs logs = topic.connect();
        WalArchive archive = new WalArchive(logs, topic.name())) {
      Lineage lineage = Lineages.withWal(archive.refresh(), timeline);
      long first = requireNonNullElse(fromLsn, lineage.stored().getFirst().start());
      long last = requireNonNullElse(toLsn, lineage.knownEnd() - 1);
      Lineages.holding(archive, timeline, first);
      if (toLsn != null && (last < first || last > lineage.knownEnd())) {
        throw new WalpressException(
            "--to-lsn must be from %s to %s"
                .formatted(Lsn.format(first), Lsn.format(lineage.knownEnd())));
      }
      LsnRange range = new LsnRange(first, last + 1);
      write(Export.files(archive, lineage, range), archive.identity().segmentBytes());
      List<LsnRange> gaps =
          lineage.gaps().stream().filter(gap -> !gap.within(range).isEmpty()).toList();
      gaps.forEach(gap ->
          Failures.print(
              streams,
              topic.name()
                  + " has a gap from "
                  + gap
                  + ", where a recovery from these files would end"));
      return gaps.isEmpty() ? 0 : 1;
    }
  }

  private void write(Map<String, Export.Content> files, long segmentBytes) throws IOException {
    Files.createDirectories(folder);
    try (Progress progress = new Progress(streams, "export", files.size() * segmentBytes)) {
      for (Map.Entry<String, Export.Content> entry : files.entrySet()) {
        try (OutputFile file = new OutputFile(folder.resolve(entry.getKey()), force)) {
          entry.getValue().writeTo(file.stream());
          file.commit();
        }
        progress.add(segmentBytes);
      }
    }
    streams.err().println("wrote " + files.size() + " files to " + folder);
  }
}
