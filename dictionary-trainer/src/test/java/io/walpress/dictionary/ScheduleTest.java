package io.walpress.dictionary;

import static org.assertj.core.api.Assertions.assertThat;

import io.walpress.catalog.Mark;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class ScheduleTest {
  private static final int MIB = 1 << 20;

  private final Schedule schedule = new Schedule(Duration.ofHours(1), null, 0);
  private Mark.Totals totals = Mark.Totals.NONE;
  private long now;

  @Test
  void growthByAFactorIsDueAfterTheCooldown() {
    assertThat(after(59, MIB, 10)).isFalse();
    assertThat(after(1, 0, 10)).isTrue();
    train(0);
    assertThat(after(120, 2 * MIB, 10)).isFalse();
    assertThat(after(1, MIB, 10)).isTrue();
  }

  @Test
  void fallingRatioIsDueAndMovesTheSampleToTheNewContent() {
    after(60, 100 * MIB, 10);
    train(0);
    assertThat(after(100, MIB, 10)).isFalse();
    assertThat(after(10, MIB, 9)).isFalse();
    assertThat(after(10, MIB, 5)).isTrue();
    assertThat(schedule.sinceBytes()).isEqualTo(102L * MIB);
    train(0);
    assertThat(after(100, MIB, 5)).isFalse();
    assertThat(after(100, 2 * MIB, 5)).isTrue();
  }

  @Test
  void periodIsDueOnlyWithNews() {
    after(60, 100 * MIB, 10);
    train(0);
    assertThat(after(3600, 0, 10)).isFalse();
    assertThat(after(0, MIB, 10)).isTrue();
  }

  @Test
  void slowTrainingLengthensTheCooldown() {
    after(60, MIB, 10);
    train(10);
    assertThat(after(499, 100 * MIB, 10)).isFalse();
    assertThat(after(1, 0, 10)).isTrue();
  }

  private boolean after(int seconds, long bytes, int ratio) {
    now += seconds * 1000L;
    totals = totals.plus(new Mark.Totals(0, bytes, bytes / ratio, bytes / 4096));
    return schedule.isDue(totals, now);
  }

  private void train(int seconds) {
    now += seconds * 1000L;
    schedule.trained(totals.rawBytes(), now - seconds * 1000L, now);
  }
}
