package io.walpress.benchmarks;

import io.walpress.codec.Batch;
import io.walpress.codec.Bytes;
import io.walpress.dictionary.Sample;
import io.walpress.dictionary.Trainer;
import io.walpress.frame.Contexts;
import io.walpress.frame.Dictionary;
import io.walpress.frame.Settings;
import io.walpress.frame.SpanEncoder;
import io.walpress.frame.SpanStart;
import io.walpress.options.ByteSize;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a dictionary from the first half of each dataset saves on the second half. */
final class DictionaryBenchmark {
  private static final long EXPECTED_BYTES = 1 << 30;
  private static final int STARTS = 50;

  private DictionaryBenchmark() {}

  static void run(Setup setup) throws IOException {
    setup.print(
        "All headers are counted, the dictionary is not. A declined one has a size of 0. The start is the"
            + " time to encode a span of one byte from the loaded dictionary.");
    measure(setup, setup.events(), "zstd", 1 << 10);
    measure(setup, setup.events(), "lz4", 1 << 10);
    measure(setup, setup.events(), "text", 64 << 10);
    measure(setup, setup.wal(), "wal", 64 << 10);
    measure(setup, setup.events(), Settings.AUTO, Settings.DEFAULT.boundaryBytes());
  }

  private static void measure(Setup setup, List<Dataset> datasets, String codec, int boundaryBytes)
      throws IOException {
    Settings settings = new Settings(codec, boundaryBytes, Settings.DEFAULT.frameBytes());
    Table table =
        new Table(
            codec + " in spans of " + ByteSize.format(boundaryBytes),
            "Ratio without",
            "With",
            "Gain",
            "Dictionary, KiB",
            "Start, µs");
    for (Dataset dataset : datasets) {
      Bytes all = new Bytes();
      dataset.read().forEach(all::put);
      int half = all.size() / 2;
      // Segments part where they end; a file of lines parts after one.
      while (dataset.files().size() == 1 && half < all.size() && all.array()[half - 1] != '\n') {
        half++;
      }
      Sample sample = new Sample(Sample.DEFAULT_BYTES);
      sample.addFile(new ByteArrayInputStream(all.array(), 0, half), settings);
      Dictionary dictionary = Trainer.decide(sample, settings, null, EXPECTED_BYTES).adopted();
      byte[] second = Arrays.copyOfRange(all.array(), half, all.size());
      double without = ratio(second, settings, null);
      double with = ratio(second, settings, dictionary);
      double kibibytes = dictionary == null ? 0 : dictionary.storedBytes() / 1024.0;
      table.add(
          dataset.name(),
          without,
          with,
          with / without,
          kibibytes,
          startMicros(settings, dictionary));
    }
    setup.print(table.withMeans());
  }

  private static double ratio(byte[] original, Settings settings, @Nullable Dictionary dictionary)
      throws IOException {
    try (Compressor compressor = new Compressor.Walpress(settings, dictionary)) {
      return (double) original.length / compressor.checkedSize(original);
    }
  }

  private static double startMicros(Settings settings, @Nullable Dictionary dictionary) {
    Batch span = new Batch();
    span.addValue(new byte[1], 0, 1);
    long[] nanos = new long[STARTS];
    try (Contexts contexts = new Contexts()) {
      for (int i = 0; i < STARTS; i++) {
        long start = System.nanoTime();
        SpanEncoder.costOf(contexts, settings, new SpanStart(new Object(), dictionary), span);
        nanos[i] = System.nanoTime() - start;
      }
    }
    Arrays.sort(nanos);
    return nanos[STARTS / 2] / 1e3;
  }
}
