package io.walpress.frame;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.walpress.codec.DamagedException;
import java.util.ArrayList;
import java.util.Collections;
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

  @Property(seed = "5", tries = 100, shrinking = ShrinkingMode.OFF)
  void decodingAheadChangesNothingThatTheReaderSees(@ForAll long seed) {
    Random random = new Random(seed);
    List<LogRecord> records = TestLogs.records(random, 600, TestLogs.lines(random, 30_000));
    List<byte[]> frames = new ArrayList<>();
    for (int writer = 0; writer < 2; writer++) {
      for (byte[] frame : TestLogs.write(records, SMALL, null, random)) {
        frame[frame.length - 1] ^= (byte) (random.nextInt(150) == 0 ? 1 : 0);
        frames.addAll(Collections.nCopies(random.nextInt(100) == 0 ? random.nextInt(3) : 1, frame));
      }
    }
    try (DecodingPool pool = new DecodingPool()) {
      assertThat(story(frames, seed, pool)).isEqualTo(story(frames, seed, null));
    }
  }

  /**
   * All that a follower hands out and reports, with frames added in lots and a seek now and then.
   */
  private static List<Object> story(List<byte[]> frames, long seed, DecodingPool pool) {
    Random random = new Random(seed);
    List<Object> story = new ArrayList<>();
    SpanFollower.Listener listener =
        new SpanFollower.Listener() {
          @Override
          public void used(Frame frame, Frame head) {
            story.add(List.of(frame.position(), head.position()));
          }

          @Override
          public void failed(Frame frame, DamagedException cause) {
            story.add(cause.getMessage());
          }
        };
    try (Contexts contexts = new Contexts();
        SpanFollower follower = new SpanFollower(contexts, Dictionary.NONE, listener)) {
      if (pool != null) {
        follower.decodeAhead(pool);
      }
      for (int at = 0; at < frames.size(); ) {
        for (int end = Math.min(frames.size(), at + 1 + random.nextInt(60)); at < end; at++) {
          follower.add(Frame.parse(frames.get(at), at));
        }
        for (List<LogRecord> more; (more = follower.next()) != null; ) {
          story.add(more);
          if (random.nextInt(200) == 0) {
            follower.seek(random.nextInt(600));
          }
        }
        story.add(follower.isBlocked());
      }
    }
    return story;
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
