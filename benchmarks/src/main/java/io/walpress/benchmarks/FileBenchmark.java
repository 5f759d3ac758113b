package io.walpress.benchmarks;

import io.walpress.codec.WalpressException;
import io.walpress.options.ByteSize;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Whole processes on WAL that comes through a pipe, beside zstd's program on as many threads. It
 * needs GNU time for the peak memory, and disk for the compressed form of 10 GiB.
 */
final class FileBenchmark {
  private static final int SMALL_BYTES = 128 << 10;
  private static final long GIB = 1 << 30;

  private record Usage(double seconds, double mebibytes) {}

  private final Path packed;
  private final Path report;

  private FileBenchmark(Path scratch) {
    packed = scratch.resolve("packed");
    report = scratch.resolve("time");
  }

  static void run(Setup setup) throws IOException {
    List<Path> segments =
        setup.wal().stream().flatMap(dataset -> dataset.files().stream()).toList();
    Path small = setup.target().resolve("small");
    Files.write(small, Arrays.copyOf(Files.readAllBytes(segments.getFirst()), SMALL_BYTES));
    String walpress = setup.walpress().toString();
    String threads = "-T" + Runtime.getRuntime().availableProcessors();
    FileBenchmark benchmark = new FileBenchmark(setup.target());
    Table table = new Table("", "Ratio", "Compress, s", "Peak MiB", "Decompress, s", "Peak MiB");
    try {
      for (List<Path> input :
          List.of(List.of(small), repeat(segments, GIB), repeat(segments, 10 * GIB))) {
        long bytes = 0;
        for (Path file : input) {
          bytes += Files.size(file);
        }
        // The first run of all also makes the class archive, so even one round is not enough there.
        int rounds = bytes <= GIB ? setup.rounds() + 1 : 1;
        String size = ByteSize.format(bytes);
        table.add(
            size + ", walpress",
            benchmark.row(
                input,
                bytes,
                rounds,
                List.of(walpress, "compress"),
                List.of(walpress, "decompress")));
        table.add(
            size + ", zstd -3 " + threads,
            benchmark.row(
                input, bytes, rounds, List.of("zstd", "-3", threads), List.of("zstd", "-d")));
      }
    } finally {
      Files.deleteIfExists(benchmark.packed);
    }
    setup.print(table);
  }

  private double[] row(
      List<Path> input, long bytes, int rounds, List<String> compress, List<String> decompress)
      throws IOException {
    Usage in = best(rounds, input, compress, Redirect.to(packed.toFile()));
    Usage out = best(rounds, List.of(packed), decompress, Redirect.DISCARD);
    return new double[] {
      (double) bytes / Files.size(packed), in.seconds, in.mebibytes, out.seconds, out.mebibytes
    };
  }

  private Usage best(int rounds, List<Path> input, List<String> command, Redirect output)
      throws IOException {
    List<String> cat = new ArrayList<>(List.of("cat", "--"));
    input.forEach(file -> cat.add(file.toString()));
    List<String> timed = new ArrayList<>(List.of("time", "-f", "%M", "-o", report.toString()));
    timed.addAll(command);
    Usage best = new Usage(Double.MAX_VALUE, 0);
    for (int round = 0; round < rounds; round++) {
      Files.deleteIfExists(output.equals(Redirect.DISCARD) ? report : packed);
      long start = System.nanoTime();
      for (Process process :
          ProcessBuilder.startPipeline(
              List.of(
                  new ProcessBuilder(cat).redirectError(Redirect.INHERIT),
                  new ProcessBuilder(timed)
                      .redirectOutput(output)
                      .redirectError(Redirect.INHERIT)))) {
        if (process.onExit().join().exitValue() != 0) {
          throw new WalpressException(String.join(" ", command) + " failed");
        }
      }
      double seconds = (System.nanoTime() - start) / 1e9;
      if (seconds < best.seconds) {
        best = new Usage(seconds, Long.parseLong(Files.readString(report).strip()) / 1024.0);
      }
    }
    return best;
  }

  /** The files, over and over until they hold that much. */
  private static List<Path> repeat(List<Path> files, long bytes) throws IOException {
    List<Path> repeated = new ArrayList<>();
    for (long total = 0; total < bytes; ) {
      Path file = files.get(repeated.size() % files.size());
      repeated.add(file);
      total += Files.size(file);
    }
    return repeated;
  }
}
