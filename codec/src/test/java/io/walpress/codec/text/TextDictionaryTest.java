package io.walpress.codec.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.Zstd;
import io.walpress.codec.Batch;
import io.walpress.codec.Codec.StartingState;
import io.walpress.codec.DamagedException;
import io.walpress.codec.text.EventSamples.Event;
import io.walpress.codec.text.EventSamples.Kind;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TextDictionaryTest {
  @ParameterizedTest
  @EnumSource
  void shortSpanOfLaterEventsShrinks(Kind kind) {
    EventSamples samples = new EventSamples(kind, 1);
    StartingState start = Spans.TEXT.load(Spans.TEXT.train(List.of(next(samples, 4000)), 1 << 20));
    List<Batch> span = List.of(next(samples, 20));
    assertThat(Spans.roundTrip(span, start)).isLessThan(Spans.roundTrip(span, null) * 6 / 10);
  }

  @Test
  void spansLeaveTheDictionaryAsItWas() {
    Random random = new Random(2);
    List<Batch> samples = Spans.cut(OddText.lines(random, 2000), random);
    StartingState start = Spans.TEXT.load(Spans.TEXT.train(samples, 1 << 20));
    byte[] first = Spans.encode(Spans.TEXT, samples, start).get(0);
    for (int i = 0; i < 20; i++) {
      Spans.roundTrip(Spans.cut(OddText.lines(random, 300), random), start);
    }
    assertThat(Spans.encode(Spans.TEXT, samples, start).get(0)).isEqualTo(first);
  }

  @Test
  void oneLargeSampleIsCutToFitAnyLimit() {
    List<Batch> records = List.of(next(new EventSamples(Kind.JSON_LOG, 3), 3000));
    List<Batch> file = List.of(Spans.of(EventSamples.lines(Kind.ACCESS_LOG, 3, 500_000)));
    for (List<Batch> samples : List.of(records, file)) {
      assertThat(Spans.TEXT.train(samples, 30_000).length).isBetween(10_000, 30_000);
      assertThat(Spans.TEXT.train(samples, 20)).isEmpty();
    }
  }

  @Test
  void damagedDictionaryIsRefused() {
    byte[] trained = Spans.TEXT.train(List.of(next(new EventSamples(Kind.CSV, 4), 200)), 1 << 20);
    byte[] flipped = trained.clone();
    flipped[flipped.length - 1] ^= 1;
    byte[] state = Zstd.decompress(trained);
    for (byte[] bad :
        List.of(
            new byte[0],
            flipped,
            Arrays.copyOf(trained, trained.length / 2),
            Zstd.compress(new byte[1000]),
            Zstd.compress(Arrays.copyOf(state, state.length - 1)),
            Zstd.compress(Arrays.copyOf(state, state.length + 1)))) {
      assertThatThrownBy(() -> Spans.TEXT.load(bad))
          .isInstanceOf(DamagedException.class)
          .hasMessage("it is no text dictionary");
    }
  }

  private static Batch next(EventSamples samples, int count) {
    Batch batch = new Batch();
    for (int i = 0; i < count; i++) {
      Event event = samples.next();
      batch.add(event.key(), event.headers(), event.value());
    }
    return batch;
  }
}
