package io.walpress.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** One workload's segments, or one file of events: a row in the tables. */
record Dataset(String name, List<Path> files) {
  /** One for each file and each subfolder, in the order of their names. */
  static List<Dataset> in(Path folder) throws IOException {
    List<Dataset> datasets = new ArrayList<>();
    for (Path entry : list(folder)) {
      List<Path> files = Files.isDirectory(entry) ? list(entry) : List.of(entry);
      if (!files.isEmpty()) {
        datasets.add(new Dataset(entry.getFileName().toString(), files));
      }
    }
    return datasets;
  }

  /** Each file's content. */
  List<byte[]> read() throws IOException {
    List<byte[]> contents = new ArrayList<>();
    for (Path file : files) {
      contents.add(Files.readAllBytes(file));
    }
    return contents;
  }

  private static List<Path> list(Path folder) throws IOException {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.sorted().toList();
    }
  }
}
