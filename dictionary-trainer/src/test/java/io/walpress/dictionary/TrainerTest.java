package io.walpress.dictionary;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.walpress.codec.Batch;
import io.walpress.codec.LittleEndian;
import io.walpress.codec.wal.WalSamples;
import io.walpress.dictionary.Decision.Figures;
import io.walpress.dictionary.Decision.Verdict;
import io.walpress.frame.Dictionary;
import io.walpress.frame.Settings;
import io.walpress.frame.TestLogs;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TrainerTest {
  private static final long GIB = 1 << 30;

  private final Random random = new Random(1);

  @ParameterizedTest
  @ValueSource(strings = {"zstd", "lz4", "text"})
  void shortSpansGetADictionaryOnceAndNotAgain(String codec) {
    Trainer.Result first = decide(TestLogs.lines(random, 500_000), 1000, codec, null, GIB);
    Figures figures = first.decision().figures();
    assertThat(first.decision().verdict()).isEqualTo(Verdict.ADOPTED);
    assertThat(first.adopted().codec().name()).isEqualTo(codec);
    assertThat(figures.candidateBytes()).isEqualTo(first.adopted().storedBytes());
    assertThat(figures.trainingBytes()).isCloseTo(4 * figures.testBytes(), within(5000L));

    Trainer.Result second =
        decide(TestLogs.lines(random, 500_000), 1000, codec, first.adopted(), GIB);
    assertThat(second.decision().verdict()).isEqualTo(Verdict.WIN_TOO_SMALL);
    assertThat(second.decision().reason()).contains("against the current dictionary");
    assertThat(second.adopted()).isNull();
  }

  @Test
  void autoTrainsForWhatTheDataIsAndReplacesADictionaryOfOtherData() {
    Dictionary forText = decide(TestLogs.lines(random, 500_000), 4000, "auto", null, GIB).adopted();
    assertThat(forText.codec().name()).isEqualTo("text");
    Trainer.Result result = decide(WalSamples.POSTGRES_15.written(), 8192, "auto", forText, GIB);
    assertThat(result.decision().codec()).isEqualTo("wal");
  }

  @ParameterizedTest
  @ValueSource(strings = {"auto", "zstd", "lz4"})
  void randomDataIsDeclined(String codec) {
    byte[] noise = new byte[300_000];
    random.nextBytes(noise);
    Trainer.Result result = decide(noise, 1000, codec, null, GIB);
    assertThat(result.decision().verdict()).isEqualTo(Verdict.WIN_TOO_SMALL);
    assertThat(result.adopted()).isNull();
  }

  @ParameterizedTest
  @CsvSource({"0,1000", "10000,1000", "100000,200000"})
  void tinySamplesAndLoneSpansAreDeclined(int bytes, int spanBytes) {
    assertThat(
            decide(TestLogs.lines(random, bytes), spanBytes, "auto", null, GIB)
                .decision()
                .verdict())
        .isEqualTo(Verdict.SAMPLE_TOO_SMALL);
  }

  @Test
  void dictionaryMustRepayItsSize() {
    byte[] lines = TestLogs.lines(random, 500_000);
    assertThat(decide(lines, 1000, "zstd", null, 10_000).decision().verdict())
        .isEqualTo(Verdict.DOES_NOT_REPAY);
  }

  @ParameterizedTest
  @CsvSource({
    "2000,1000,950,500,ADOPTED",
    "2000,1000,951,1,WIN_TOO_SMALL",
    "1000,2000,951,1,WIN_TOO_SMALL",
    "2000,1000,950,501,DOES_NOT_REPAY"
  })
  void winIsAgainstTheBetterOfCurrentAndNone(
      long none, long current, long candidate, long size, Verdict verdict) {
    Figures figures = new Figures(40_000, 10_000, 1000, none, current, candidate, size);
    assertThat(Decision.of("zstd", figures, 100_000).verdict()).isEqualTo(verdict);
  }

  @Test
  void sampleIsBoundedEvenAndInOrder() {
    Sample sample = new Sample(1 << 20);
    byte[] value = new byte[1000];
    Batch span = new Batch();
    for (int i = 0; i < 100_000; i++) {
      LittleEndian.putInt(value, 0, i);
      span.clear();
      span.addValue(value, 0, value.length);
      sample.add(span);
    }
    List<Integer> numbers =
        sample.spans().stream()
            .map(kept -> LittleEndian.getInt(kept.values().data().array(), 0))
            .toList();
    assertThat(sample.spans().stream().mapToLong(Batch::memoryBytes).sum())
        .isBetween(1L << 19, 1L << 20);
    assertThat(numbers).isSorted().doesNotHaveDuplicates();
    assertThat(numbers.get(numbers.size() / 2)).isBetween(40_000, 60_000);
  }

  private static Trainer.Result decide(
      byte[] log, int spanBytes, String codec, Dictionary current, long expectedBytes) {
    Sample sample = new Sample(Sample.DEFAULT_BYTES);
    for (int from = 0; from < log.length; from += spanBytes) {
      Batch span = new Batch();
      span.addValue(log, from, Math.min(spanBytes, log.length - from));
      sample.add(span);
    }
    return Trainer.decide(
        sample, new Settings(codec, spanBytes, spanBytes), current, expectedBytes);
  }
}
