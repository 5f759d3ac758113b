package io.walpress.dictionary;

import io.walpress.codec.Batch;
import io.walpress.codec.Codec;
import io.walpress.codec.Codecs;
import io.walpress.dictionary.Decision.Figures;
import io.walpress.frame.Contexts;
import io.walpress.frame.Dictionary;
import io.walpress.frame.Settings;
import io.walpress.frame.SpanEncoder;
import io.walpress.frame.SpanStart;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Trains on the older 80% of a sample and tests on the newer 20%, for any codec. The split is by
 * age because a dictionary too is used on data newer than what it learned.
 */
public final class Trainer {
  /** With less, the test part says more about chance than about the log. */
  private static final int MIN_SAMPLE_BYTES = 32 << 10;

  private static final double TRAINING_SHARE = 0.8;

  /** Each is tried, since zstd's trainer can do worse with more room, and by no rule. */
  private static final List<Integer> SIZES =
      List.of(16 << 10, 64 << 10, 256 << 10, Dictionary.MAX_TRAINED_BYTES);

  /**
   * A decision, and what to do about it.
   *
   * @param adopted the new dictionary, or null if it was declined
   */
  public record Result(Decision decision, @Nullable Dictionary adopted) {}

  private final Contexts contexts;
  private final Settings settings;
  private final List<Batch> training;
  private final List<Batch> test;
  private final long expectedBytes;

  private Trainer(Contexts contexts, Settings settings, List<Batch> spans, long expectedBytes) {
    this.contexts = contexts;
    this.settings = settings;
    this.expectedBytes = expectedBytes;
    int split = split(spans);
    this.training = spans.subList(0, split);
    this.test = spans.subList(split, spans.size());
  }

  /**
   * Trains a candidate and decides on it.
   *
   * @param settings names the codec; the spans are as long as the sample's
   * @param expectedBytes how much input the new dictionary can expect to serve
   */
  public static Result decide(
      Sample sample, Settings settings, @Nullable Dictionary current, long expectedBytes) {
    try (Contexts contexts = new Contexts()) {
      return new Trainer(contexts, settings, sample.spans(), expectedBytes).decide(current);
    }
  }

  private Result decide(@Nullable Dictionary current) {
    Map<Codec, Long> picked = new LinkedHashMap<>();
    long withNone = storedBytes(null, picked);
    long withCurrent = current == null ? withNone : storedBytes(current, new LinkedHashMap<>());
    long testBytes = bytes(test);
    Figures baseline =
        new Figures(
            bytes(training),
            testBytes,
            testBytes / Math.max(1, test.size()),
            withNone,
            withCurrent,
            withNone,
            0);
    Result best = new Result(Decision.of(settings.codecName(), baseline, expectedBytes), null);
    if (training.isEmpty() || baseline.trainingBytes() + testBytes < MIN_SAMPLE_BYTES) {
      return best;
    }
    for (Codec codec : codecsToTry(picked)) {
      byte[] previous = {};
      for (int size : SIZES) {
        byte[] trained = codec.train(training, size);
        if (trained.length > 0 && Arrays.equals(trained, previous)) {
          break; // The codec has no use for more room.
        } else if (trained.length > 0) {
          best = better(best, judge(Dictionary.of(codec, trained), baseline));
        }
        previous = trained;
      }
    }
    return best;
  }

  /**
   * The codec that spans get now. With {@code auto} also the one made for such records, which may
   * lose from a cold start and win with a dictionary.
   */
  private List<Codec> codecsToTry(Map<Codec, Long> picked) {
    Map<Codec, Long> recognized = new LinkedHashMap<>();
    for (Batch span : settings.codec() == null ? test : List.<Batch>of()) {
      Codec codec = Codecs.recognizing(span);
      recognized.merge(codec == null ? Codecs.ZSTD : codec, (long) span.bytes(), Long::sum);
    }
    return Stream.of(picked, recognized)
        .flatMap(votes -> votes.entrySet().stream().max(Map.Entry.comparingByValue()).stream())
        .map(Map.Entry::getKey)
        .distinct()
        .toList();
  }

  private Result judge(Dictionary candidate, Figures baseline) {
    long stored = storedBytes(candidate, new LinkedHashMap<>());
    Figures figures = baseline.withCandidate(stored, candidate.storedBytes());
    Decision decision = Decision.of(candidate.codec().name(), figures, expectedBytes);
    return new Result(decision, decision.adopted() ? candidate : null);
  }

  /** The one adopted; failing that the one with a candidate, and then the one that saves more. */
  private Result better(Result first, Result second) {
    Comparator<Decision> order =
        Comparator.comparing(Decision::adopted)
            .thenComparing(decision -> decision.figures().candidateBytes() > 0)
            .thenComparingDouble(decision -> decision.figures().netSaving(expectedBytes));
    return order.compare(first.decision(), second.decision()) >= 0 ? first : second;
  }

  /** The test part's stored size. It counts in {@code picked} the input that each codec got. */
  private long storedBytes(@Nullable Dictionary dictionary, Map<Codec, Long> picked) {
    long total = 0;
    SpanStart from = new SpanStart(new Object(), dictionary);
    for (Batch span : test) {
      SpanEncoder.Cost cost = SpanEncoder.costOf(contexts, settings, from, span);
      total += cost.storedBytes();
      picked.merge(cost.codec(), (long) span.bytes(), Long::sum);
    }
    return total;
  }

  /** How many spans go to training. At least one is left to test on. */
  private static int split(List<Batch> spans) {
    double left = bytes(spans) * TRAINING_SHARE;
    int count = 0;
    while (count < spans.size() - 1 && (count == 0 || spans.get(count).bytes() / 2.0 <= left)) {
      left -= spans.get(count++).bytes();
    }
    return count;
  }

  private static long bytes(List<Batch> spans) {
    return spans.stream().mapToLong(Batch::bytes).sum();
  }
}
