package io.walpress.benchmarks;

import io.walpress.frame.Settings;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Size and speed with default settings, beside zstd, xz and lz4, on one core of a warmed JVM. */
final class CodecBenchmark {
  private static final int SMALL_FRAME_BYTES = 64 << 10;

  /** One compressor on one dataset. Speeds are in MB/s. */
  record Figures(double ratio, double encoding, double decoding) {}

  private CodecBenchmark() {}

  static void wal(Setup setup) throws IOException {
    setup.print("zstd and xz see each segment whole.");
    run(setup, "wal", "PostgreSQL WAL", setup.wal(), Integer.MAX_VALUE);
  }

  static void events(Setup setup) throws IOException {
    setup.print(
        "zstd -3 sees blocks of 1 MiB, as in Kafka at its best. zstd -19 and xz see each file whole.");
    run(setup, "events", "Change events and logs", setup.events(), 1 << 20);
  }

  private static void run(
      Setup setup, String name, String title, List<Dataset> datasets, int zstdBlockBytes)
      throws IOException {
    Table sizes =
        new Table(
            "Ratio",
            "walpress",
            "zstd -3",
            "zstd -19",
            "xz -6",
            "lz4",
            "÷ zstd -3",
            "÷ xz -6",
            "Size in 64 KiB frames ÷ in 1 MiB");
    Table speeds =
        new Table(
            "MB/s",
            "Encode",
            "zstd -3",
            "÷ zstd",
            "Decode",
            "zstd",
            "÷ zstd",
            "Decode ÷ zstd's encode");
    Table otherSpeeds = new Table("", "zstd -19", "xz -6", "lz4");
    SlowPeers slow = new SlowPeers(setup);
    Settings smallFrames =
        new Settings(Settings.AUTO, Settings.DEFAULT.boundaryBytes(), SMALL_FRAME_BYTES);
    try (Compressor walpress = new Compressor.Walpress(Settings.DEFAULT, null);
        Compressor quiet = new Compressor.Walpress(smallFrames, null);
        Compressor zstd = new Compressor.BareZstd(zstdBlockBytes);
        Compressor lz4 = new Compressor.BareLz4()) {
      // All datasets first, which also warms the JVM on all of them, as a mixed load would.
      List<Long> quietBytes = new ArrayList<>();
      for (Dataset dataset : datasets) {
        quietBytes.add(checkedSize(quiet, dataset.read()));
        checkedSize(walpress, dataset.read());
      }
      for (int i = 0; i < datasets.size(); i++) {
        Dataset dataset = datasets.get(i);
        List<byte[]> files = dataset.read();
        double bytes = files.stream().mapToLong(file -> file.length).sum();
        SlowPeers.Result strong = slow.of(SlowPeers.ZSTD_19, dataset);
        SlowPeers.Result xz = slow.of(SlowPeers.XZ_6, dataset);
        List<Figures> figures = alternate(List.of(walpress, zstd, lz4), files, setup.rounds());
        Figures ours = figures.getFirst();
        Figures peer = figures.get(1);
        double xzRatio = bytes / xz.storedBytes();
        sizes.add(
            dataset.name(),
            ours.ratio,
            peer.ratio,
            bytes / strong.storedBytes(),
            xzRatio,
            figures.get(2).ratio,
            ours.ratio / peer.ratio,
            ours.ratio / xzRatio,
            quietBytes.get(i) * ours.ratio / bytes);
        speeds.add(
            dataset.name(),
            ours.encoding,
            peer.encoding,
            ours.encoding / peer.encoding,
            ours.decoding,
            peer.decoding,
            ours.decoding / peer.decoding,
            ours.decoding / peer.encoding);
        otherSpeeds.add(
            dataset.name(),
            1e3 * bytes / strong.nanos(),
            1e3 * bytes / xz.nanos(),
            figures.get(2).encoding);
      }
    }
    Path chart = setup.charts().resolve(name + ".svg");
    Files.writeString(chart, chart(title, sizes.means(), speeds.means(), otherSpeeds.means()));
    setup.print(sizes.withMeans());
    setup.print(speeds.withMeans());
    System.err.println("Wrote " + chart);
  }

  private static String chart(
      String title, double[] ratios, double[] speeds, double[] otherSpeeds) {
    return Chart.svg(
        title,
        List.of(
            new Chart.Point("walpress", speeds[0], ratios[0]),
            new Chart.Point("zstd -3", speeds[1], ratios[1]),
            new Chart.Point("zstd -19", otherSpeeds[0], ratios[2]),
            new Chart.Point("xz -6", otherSpeeds[1], ratios[3]),
            new Chart.Point("lz4", otherSpeeds[2], ratios[4])));
  }

  /**
   * Lets the compressors take turns on each file, so that a change in the machine's pace hits all
   * alike.
   */
  static List<Figures> alternate(List<Compressor> compressors, List<byte[]> files, int rounds)
      throws IOException {
    int count = compressors.size();
    long[] stored = new long[count];
    long[] encodeNanos = new long[count];
    long[] decodeNanos = new long[count];
    double bytes = 0;
    for (byte[] file : files) {
      bytes += file.length;
      long[] bestEncode = new long[count];
      long[] bestDecode = new long[count];
      for (int round = 0; round < rounds; round++) {
        for (int i = 0; i < count; i++) {
          long start = System.nanoTime();
          long size = compressors.get(i).write(file);
          long middle = System.nanoTime();
          compressors.get(i).read(OutputStream.nullOutputStream());
          long end = System.nanoTime();
          stored[i] += round == 0 ? size : 0;
          bestEncode[i] = Math.min(middle - start, round == 0 ? Long.MAX_VALUE : bestEncode[i]);
          bestDecode[i] = Math.min(end - middle, round == 0 ? Long.MAX_VALUE : bestDecode[i]);
        }
      }
      for (int i = 0; i < count; i++) {
        encodeNanos[i] += bestEncode[i];
        decodeNanos[i] += bestDecode[i];
      }
    }
    List<Figures> figures = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      figures.add(
          new Figures(
              bytes / stored[i], 1e3 * bytes / encodeNanos[i], 1e3 * bytes / decodeNanos[i]));
    }
    return figures;
  }

  private static long checkedSize(Compressor compressor, List<byte[]> files) throws IOException {
    long total = 0;
    for (byte[] file : files) {
      total += compressor.checkedSize(file);
    }
    return total;
  }
}
