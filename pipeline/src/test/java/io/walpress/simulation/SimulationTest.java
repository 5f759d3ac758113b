package io.walpress.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.walpress.codec.Codecs;
import io.walpress.frame.Dictionary;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The delivery rules under faults, in memory. {@code -Dsimulation.from=SEED} starts elsewhere. */
class SimulationTest {
  @Test
  void readersGetEveryRecordOnceAndInOrderOrTheExactLoss() {
    List<Dictionary> dictionaries =
        IntStream.range(0, 8)
            .mapToObj(
                i -> Dictionary.of(Codecs.ZSTD, ("dictionary " + i).repeat(4).getBytes(UTF_8)))
            .toList();
    long from = Long.getLong("simulation.from", 0);
    for (long seed = from; seed < from + Long.getLong("simulation.schedules", 10_000); seed++) {
      try (Schedule schedule = new Schedule(seed, dictionaries)) {
        schedule.run();
      } catch (AssertionError | RuntimeException e) {
        throw new AssertionError("seed " + seed + ": " + e.getMessage(), e);
      }
    }
  }
}
