package io.walpress.cli;

import io.walpress.ingest.FileIngester;
import io.walpress.ingest.WalFiles;
import io.walpress.ingest.WalWriter;
import io.walpress.options.ByteSize;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "wal",
    description = "Stores PostgreSQL's WAL files, or folders of them. Also the archive_command.",
    footer = {
      "%n  archive_command = 'walpress ingest wal --topic T %%p'",
      "%nExit 0 means that all is stored durably. The same file again succeeds; the same name with other bytes is refused."
    })
final class IngestWalCommand implements Callable<Integer> {
  private final Streams streams;

  @Mixin TopicOptions topic;

  @Parameters(
      arity = "1..*",
      paramLabel = "FILE",
      description = "Segments, .history, .backup and .partial files, or folders.")
  List<Path> paths;

  IngestWalCommand(Streams streams) {
    this.streams = streams;
  }

  @Override
  public Integer call() throws IOException {
    Consumer<String> notes = line -> Failures.print(streams, line);
    List<Path> files = WalFiles.list(paths, notes);
    long written = 0;
    long total = files.stream().mapToLong(file -> file.toFile().length()).sum();
    try (WalWriter writer = WalWriter.open(topic.cluster(), topic.name());
        Progress progress = new Progress(streams, "ingest", total)) {
      // History and backup files do not say whose they are, but the archiver's directory does.
      if (!paths.getFirst().isAbsolute()) {
        writer.archive().refreshCatalog().checkDataDirectory(Path.of(""));
      }
      FileIngester ingester = new FileIngester(writer, notes);
      for (Path file : files) {
        written += ingester.store(file);
        progress.add(file.toFile().length());
      }
    }
    if (files.size() > 1) {
      streams
          .err()
          .println(
              "stored %d files in %s, with %s of new WAL"
                  .formatted(files.size(), topic.name(), ByteSize.format(written)));
    }
    return 0;
  }
}
