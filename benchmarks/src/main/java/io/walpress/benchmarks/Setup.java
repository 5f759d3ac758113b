package io.walpress.benchmarks;

import io.walpress.codec.WalpressException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What every benchmark is given: the data, the built command, and somewhere to report. */
final class Setup {
  private final Path root =
      Path.of(System.getProperty("walpress.root", ".")).toAbsolutePath().normalize();

  @Option(
      names = "--wal",
      paramLabel = "DIR",
      description =
          "A folder of WAL segments for each workload, as benchmarks/make-wal records them.")
  private @Nullable Path wal;

  @Option(
      names = "--events",
      paramLabel = "DIR",
      description = "Uncompressed files with one event or log entry a line.")
  private @Nullable Path events;

  @Option(
      names = "--charts",
      paramLabel = "DIR",
      description = "Where charts go. Default: benchmarks/target.")
  private @Nullable Path charts;

  @Option(
      names = "--rounds",
      paramLabel = "N",
      description = "Timed rounds; the best counts. Default: ${DEFAULT-VALUE}.")
  private int rounds = 3;

  List<Dataset> wal() throws IOException {
    return datasets(wal, "--wal");
  }

  List<Dataset> events() throws IOException {
    return datasets(events, "--events");
  }

  int rounds() {
    return Math.max(1, rounds);
  }

  /** The distribution's script. */
  Path walpress() {
    return root.resolve("cli/target/walpress/bin/walpress");
  }

  /** A folder for caches and scratch files. */
  Path target() throws IOException {
    return Files.createDirectories(root.resolve("benchmarks/target"));
  }

  Path charts() throws IOException {
    return charts == null ? target() : Files.createDirectories(charts);
  }

  /** Prints a paragraph or a {@link Table}. */
  void print(Object block) {
    System.out.println(block + "\n");
  }

  private static List<Dataset> datasets(@Nullable Path folder, String option) throws IOException {
    List<Dataset> found =
        folder == null || !Files.isDirectory(folder) ? List.of() : Dataset.in(folder);
    if (found.isEmpty()) {
      throw new WalpressException("this benchmark needs " + option + " to name a folder with data");
    }
    return found;
  }
}
