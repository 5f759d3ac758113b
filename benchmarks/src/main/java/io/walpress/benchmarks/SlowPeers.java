package io.walpress.benchmarks;

import io.walpress.codec.WalpressException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.CRC32C;

/** Compressors that take minutes, run as programs on one thread each and remembered by content. */
final class SlowPeers {
  static final List<String> ZSTD_19 = List.of("zstd", "-19", "--single-thread", "-qc");
  static final List<String> XZ_6 = List.of("xz", "-6", "-T1", "-c");

  /** What a program made of some files. */
  record Result(long storedBytes, long nanos) {
    Result plus(Result other) {
      return new Result(storedBytes + other.storedBytes, nanos + other.nanos);
    }
  }

  private final Path cache;

  SlowPeers(Setup setup) throws IOException {
    cache = Files.createDirectories(setup.target().resolve("peers"));
  }

  /** The sum over the dataset's files, each compressed whole. */
  Result of(List<String> command, Dataset dataset) {
    return dataset.files().parallelStream()
        .map(file -> of(command, file))
        .reduce(new Result(0, 0), Result::plus);
  }

  private Result of(List<String> command, Path file) {
    try {
      CRC32C crc = new CRC32C();
      crc.update(Files.readAllBytes(file));
      Path entry =
          cache.resolve(
              "%s%s-%d-%x"
                  .formatted(command.get(0), command.get(1), Files.size(file), crc.getValue()));
      if (!Files.exists(entry)) {
        System.err.println("Running " + command.get(0) + " once on " + file);
        Files.write(entry, measure(command, file));
      }
      List<String> figures = Files.readAllLines(entry);
      return new Result(Long.parseLong(figures.get(0)), Long.parseLong(figures.get(1)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<String> measure(List<String> command, Path file) throws IOException {
    long start = System.nanoTime();
    Process process =
        new ProcessBuilder(command)
            .redirectInput(file.toFile())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    long bytes = process.getInputStream().transferTo(OutputStream.nullOutputStream());
    if (process.onExit().join().exitValue() != 0) {
      throw new WalpressException(command.get(0) + " failed on " + file);
    }
    return List.of(Long.toString(bytes), Long.toString(System.nanoTime() - start));
  }
}
