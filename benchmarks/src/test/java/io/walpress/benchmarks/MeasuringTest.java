package io.walpress.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import io.walpress.frame.Settings;
import io.walpress.frame.TestLogs;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class MeasuringTest {
  @Test
  void everyCompressorGivesItsInputBackAndIsCreditedWithItsOwnSize() throws IOException {
    byte[] lines = TestLogs.lines(new Random(1), 1_500_000);
    List<Compressor> compressors =
        List.of(
            new Compressor.Walpress(Settings.DEFAULT, null),
            new Compressor.BareZstd(1 << 20),
            new Compressor.BareLz4());
    List<CodecBenchmark.Figures> figures =
        CodecBenchmark.alternate(compressors, List.of(lines, lines), 2);
    for (int i = 0; i < compressors.size(); i++) {
      try (Compressor compressor = compressors.get(i)) {
        assertThat(figures.get(i).ratio())
            .isEqualTo((double) lines.length / compressor.checkedSize(lines));
      }
    }
  }

  @Test
  void tableEndsInGeometricMeans() {
    Table table = new Table("Data", "Ratio");
    table.add("a|b", 2);
    table.add("c", 5000);
    assertThat(table.withMeans().toString().lines())
        .containsExactly(
            "| Data | Ratio |",
            "|---|--:|",
            "| a\\|b | 2.00 |",
            "| c | 5,000 |",
            "| **Geometric mean** | 100 |");
  }
}
