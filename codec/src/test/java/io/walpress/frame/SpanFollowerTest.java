package io.walpress.frame;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.walpress.codec.DamagedException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

class SpanFollowerTest {
  private static final Settings SMALL = new Settings(Settings.AUTO, 16 << 10, 2 << 10);

  @Property(seed = "1", tries = 100, shrinking = ShrinkingMode.OFF)
  void repeatedAndInterleavedSpansReadAsOneLog(@ForAll long seed) {
    Random random = new Random(seed);
    List<LogRecord> records = TestLogs.records(random, 300, TestLogs.lines(random, 30_000));
    List<byte[]> first = TestLogs.write(records, SMALL, null, random);
    List<byte[]> second = TestLogs.write(records, SMALL, null, random);
    List<byte[]> mixed = new ArrayList<>();
    int abandonedAt = random.nextInt(first.size());
    for (int a = 0, b = 0; b < second.size(); ) {
      // The two writers stay within a few frames of each other, and frames repeat.
      mixed.add(a < abandonedAt && a <= b + random.nextInt(3) ? first.get(a++) : second.get(b++));
      if (random.nextInt(10) == 0) {
        mixed.add(mixed.get(mixed.size() - 1));
      }
    }
    long from = random.nextInt(300);
    assertThat(TestLogs.read(mixed, null, from)).isEqualTo(TestLogs.from(records, from));
  }

  @Example
  void missingFrameBlocksAndSkipsNothing() {
    Random random = new Random(2);
    List<LogRecord> records = TestLogs.records(random, 300, TestLogs.lines(random, 1000));
    List<byte[]> frames = TestLogs.write(records, SMALL, null, null);
    long lostOffset = Frame.parse(frames.remove(3), 3).header().firstOffset();
    try (Contexts contexts = new Contexts();
        SpanFollower follower = TestLogs.follower(contexts, null)) {
      List<LogRecord> read = new ArrayList<>();
      TestLogs.read(follower, frames, 0, Integer.MAX_VALUE, read);
      assertThat(read).isEqualTo(records.stream().filter(r -> r.offset() < lostOffset).toList());
      assertThat(follower.isBlocked()).isTrue();
    }
  }

  @Example
  void seekDecodesOnlyItsOwnSpanUpToItsRecord() {
    Random random = new Random(4);
    List<LogRecord> records = TestLogs.records(random, 600, TestLogs.lines(random, 1000));
    List<byte[]> frames = TestLogs.write(records, SMALL, null, null);
    LogRecord wanted = records.get(300);
    List<FrameHeader> headers = frames.stream().map(f -> Frame.parse(f, 0).header()).toList();
    FrameHeader target =
        headers.stream().filter(h -> h.covers(wanted.offset())).findFirst().orElseThrow();
    try (Contexts contexts = new Contexts();
        SpanFollower follower = TestLogs.follower(contexts, null)) {
      follower.seek(wanted.offset());
      for (int i = 0; i < frames.size(); i++) {
        // Decoding any other frame would fail its checksum.
        if (headers.get(i).spanId() != target.spanId()
            || headers.get(i).number() > target.number()) {
          frames.get(i)[frames.get(i).length - 1] ^= 1;
        }
        follower.add(Frame.parse(frames.get(i), i));
      }
      assertThat(follower.next()).startsWith(wanted);
    }
  }

  @Example
  void frameWithoutItsSpanStartIsRefused() {
    Random random = new Random(3);
    List<LogRecord> records = TestLogs.records(random, 100, TestLogs.lines(random, 1000));
    Frame second = Frame.parse(TestLogs.write(records, SMALL, null, null).get(1), 1);
    try (Contexts contexts = new Contexts()) {
      assertThatThrownBy(() -> new SpanDecoder(contexts, Dictionary.NONE, second))
          .isInstanceOf(DamagedException.class)
          .hasMessageContaining("without the start of its span");
    }
  }
}
