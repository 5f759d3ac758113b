package io.walpress.benchmarks;

import io.walpress.frame.Settings;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * What frames and checksums cost: the zstd and lz4 codecs against their bare libraries, under JMH.
 */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init") // JMH fills the fields.
public class LibraryBenchmark {
  @Param("")
  public String file;

  @Param("")
  public String contender;

  private byte[] original;
  private Compressor compressor;

  static void run(Setup setup) throws IOException, RunnerException {
    Table table = new Table("MB/s", "Encode", "Bare", "÷ bare", "Decode", "Bare", "÷ bare");
    for (Dataset dataset : List.of(setup.wal().getFirst(), setup.events().getFirst())) {
      Path file = dataset.files().getFirst();
      for (String codec : List.of("zstd", "lz4")) {
        double encode = speed("encode", codec, file, setup);
        double bareEncode = speed("encode", "bare " + codec, file, setup);
        double decode = speed("decode", codec, file, setup);
        double bareDecode = speed("decode", "bare " + codec, file, setup);
        table.add(
            codec + " on " + dataset.name(),
            encode,
            bareEncode,
            encode / bareEncode,
            decode,
            bareDecode,
            decode / bareDecode);
      }
    }
    setup.print(
        "From heap to heap. The bare libraries get one call a block, and compute no checksum.");
    setup.print(table);
  }

  private static double speed(String method, String contender, Path file, Setup setup)
      throws IOException, RunnerException {
    var options =
        new OptionsBuilder()
            .include(LibraryBenchmark.class.getName() + "." + method)
            .param("file", file.toString())
            .param("contender", contender)
            .forks(1)
            .warmupIterations(1)
            .warmupTime(TimeValue.seconds(1))
            .measurementIterations(setup.rounds())
            .measurementTime(TimeValue.milliseconds(400))
            .shouldFailOnError(true)
            .verbosity(VerboseMode.SILENT);
    double perSecond =
        new Runner(options.build()).runSingle().getPrimaryResult().getStatistics().getMax();
    return perSecond * Files.size(file) / 1e6;
  }

  @org.openjdk.jmh.annotations.Setup
  public void open() throws IOException {
    Settings defaults = Settings.DEFAULT;
    original = Files.readAllBytes(Path.of(file));
    compressor =
        switch (contender) {
          case "bare zstd" -> new Compressor.BareZstd(defaults.boundaryBytes());
          case "bare lz4" -> new Compressor.BareLz4();
          default ->
              new Compressor.Walpress(
                  new Settings(contender, defaults.boundaryBytes(), defaults.frameBytes()), null);
        };
    compressor.checkedSize(original);
  }

  @Benchmark
  public long encode() throws IOException {
    return compressor.write(original);
  }

  @Benchmark
  public void decode() throws IOException {
    compressor.read(OutputStream.nullOutputStream());
  }

  @TearDown
  public void close() {
    compressor.close();
  }
}
