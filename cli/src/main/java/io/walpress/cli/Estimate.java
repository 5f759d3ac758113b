package io.walpress.cli;

import io.walpress.options.ByteSize;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * What {@code estimate} reports.
 *
 * @param sampledBytesByCodec how much of the sample walpress gave to each codec
 * @param results walpress first, then zstd, then the other peers
 */
record Estimate(
    long inputBytes, long sampledBytes, Map<String, Long> sampledBytesByCodec, List<Row> results) {
  private static final int BAR_CELLS = 24;
  private static final String EIGHTHS = "▏▎▍▌▋▊▉";
  private static final String LINE = "%-9s %10s  %-" + BAR_CELLS + "s %7s %11s %11s";

  /** One compressor's figures. Speeds are in original bytes, on one core. */
  record Row(
      String name,
      long storedBytes,
      double ratio,
      long compressBytesPerSecond,
      long decompressBytesPerSecond) {}

  void print(Streams streams, boolean json) throws IOException {
    if (json) {
      Json.print(streams, this);
      return;
    }
    String sampled =
        sampledBytes < inputBytes ? ", from a sample of " + ByteSize.format(sampledBytes) : "";
    streams.println(
        "%s of input%s; codec %s. Speeds are for one core.\n"
            .formatted(
                ByteSize.format(inputBytes),
                sampled,
                String.join(" and ", sampledBytesByCodec.keySet())));
    streams.println(LINE.formatted("", "size", "", "ratio", "compress", "decompress"));
    long longest = results.stream().mapToLong(Row::storedBytes).max().orElseThrow();
    for (Row row : results) {
      streams.println(
          LINE.formatted(
              row.name,
              ByteSize.format(row.storedBytes),
              bar((double) row.storedBytes / longest),
              String.format(Locale.ROOT, "%.2f", row.ratio),
              speed(row.compressBytesPerSecond),
              speed(row.decompressBytesPerSecond)));
    }
    streams.println("\n" + verdict(results.get(0), results.get(1)));
  }

  private static String verdict(Row ours, Row peer) {
    double factor = ours.ratio / peer.ratio;
    if (peer.ratio < 1.1 && factor < 1.1) {
      return "This input hardly compresses. If it is compressed already, unpack it first.";
    } else if (factor < 1.02) {
      return "walpress saves nothing over " + peer.name + " on this input.";
    }
    return String.format(
        Locale.ROOT,
        "walpress is %.2f times smaller than %s, and saves %s (%.0f%%) over it.",
        factor,
        peer.name,
        ByteSize.format(peer.storedBytes - ours.storedBytes),
        100 - 100 / factor);
  }

  static String bar(double share) {
    int eighths = (int) Math.max(1, Math.round(share * BAR_CELLS * 8));
    String whole = "█".repeat(eighths / 8);
    return eighths % 8 == 0 ? whole : whole + EIGHTHS.charAt(eighths % 8 - 1);
  }

  private static String speed(long bytesPerSecond) {
    return String.format(
        Locale.ROOT, bytesPerSecond < 10e6 ? "%.1f MB/s" : "%,.0f MB/s", bytesPerSecond / 1e6);
  }
}
