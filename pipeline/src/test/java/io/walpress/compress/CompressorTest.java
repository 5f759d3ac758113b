package io.walpress.compress;

import static org.assertj.core.api.Assertions.assertThat;

import io.walpress.catalog.Mark;
import io.walpress.codec.text.EventSamples;
import io.walpress.frame.Frame;
import io.walpress.frame.LogRecord;
import io.walpress.frame.Settings;
import io.walpress.frame.TestLogs;
import io.walpress.job.NoMetrics;
import io.walpress.job.TestEvents;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class CompressorTest {
  private static final long BUDGET_BYTES = 32 << 20;

  private final Map<Integer, List<byte[]>> frames = new HashMap<>();
  private final Map<Integer, List<LogRecord>> written = new HashMap<>();
  private final EventSamples events = new EventSamples(EventSamples.Kind.JSON_LOG, 1);
  private Instant now = Instant.EPOCH;
  private final Compressor compressor =
      new Compressor(
          new Compressor.Config(Settings.DEFAULT, Timing.DEFAULT, BUDGET_BYTES),
          () -> now,
          new Random(1),
          new NoMetrics(),
          (partition, frame) -> frames.get(partition.partition()).add(frame));

  @AfterEach
  void allComesBack() {
    compressor.flush();
    compressor.close();
    written.forEach((partition, records) ->
        assertThat(TestLogs.read(frames.get(partition), null, 0)).isEqualTo(records));
  }

  @Test
  void idlePartitionsGiveWayAndTheBusyOneKeepsItsSpan() {
    for (int round = 0; round < 3; round++) {
      append(0, 500_000);
      for (int partition = 1; partition < 300; partition++) {
        append(partition, 1);
      }
      pass(Timing.DEFAULT.linger());
      assertThat(compressor.heldBytes()).isBetween(BUDGET_BYTES / 2, BUDGET_BYTES);
    }
    assertThat(numbers(0)).containsExactly(0, 1, 2);
  }

  @Test
  void frameLeavesAfterTheLingerAndSpanEndsWhenIdleOrOld() {
    append(0, 1);
    pass(Timing.DEFAULT.linger().minusMillis(1));
    assertThat(numbers(0)).isEmpty();
    pass(Duration.ofMillis(1));
    assertThat(numbers(0)).containsExactly(0);

    pass(Timing.DEFAULT.idle());
    assertThat(compressor.heldBytes()).isZero();
    for (int i = 0; i < 14; i++) {
      append(0, 1);
      pass(Timing.DEFAULT.age().dividedBy(10));
    }
    assertThat(numbers(0)).containsExactly(0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 0, 1, 2);
  }

  private void append(int number, int bytes) {
    TopicPartition partition = new TopicPartition("log", number);
    if (written.putIfAbsent(number, new ArrayList<>()) == null) {
      frames.put(number, new ArrayList<>());
      compressor.accept(new Input.Start(partition, Mark.atOrigin(1, 0), Frame.MAX_BYTES));
    }
    List<LogRecord> records = TestEvents.next(events, written.get(number).size(), bytes);
    written.get(number).addAll(records);
    compressor.accept(new Input.Records(partition, records, written.get(number).size()));
  }

  private void pass(Duration time) {
    now = now.plus(time);
    compressor.tick();
  }

  private List<Integer> numbers(int partition) {
    return frames.get(partition).stream().map(f -> Frame.parse(f, 0).header().number()).toList();
  }
}
