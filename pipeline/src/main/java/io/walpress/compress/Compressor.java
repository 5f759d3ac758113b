package io.walpress.compress;

import static java.util.Objects.requireNonNull;

import io.walpress.codec.Codec;
import io.walpress.frame.Contexts;
import io.walpress.frame.Dictionary;
import io.walpress.frame.LogRecord;
import io.walpress.frame.Settings;
import io.walpress.frame.SpanWriter;
import io.walpress.metrics.Metrics;
import io.walpress.metrics.Metrics.Counter;
import java.io.Serializable;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.random.RandomGenerator;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Compresses a task's partitions, each as a stream of its own, within one memory budget. None of
 * its state needs to survive it. For one thread at a time.
 */
public final class Compressor implements AutoCloseable {
  /** How long it takes for input to count a third as much towards a partition being busy. */
  private static final double ACTIVITY_MILLIS = 30_000;

  /** A partition that holds less has no encoder, so ending its span would free next to nothing. */
  private static final long WORTH_FREEING_BYTES = 16 << 10;

  /**
   * What a compressor is set to.
   *
   * @param budgetBytes what the open spans may hold together, heap and native
   */
  public record Config(Settings settings, Timing timing, long budgetBytes)
      implements Serializable {}

  private final Config config;
  private final InstantSource clock;
  private final RandomGenerator random;
  private final Metrics metrics;
  private final BiConsumer<TopicPartition, byte[]> output;
  private final Contexts contexts = new Contexts();
  private final Map<TopicPartition, Stream> streams = new HashMap<>();
  private final Map<String, @Nullable Dictionary> dictionaries = new HashMap<>();
  private long heldBytes;

  /**
   * Starts with no partitions.
   *
   * @param output takes each frame, with the raw partition that it is from
   */
  public Compressor(
      Config config,
      InstantSource clock,
      RandomGenerator random,
      Metrics metrics,
      BiConsumer<TopicPartition, byte[]> output) {
    this.config = config;
    this.clock = clock;
    this.random = random;
    this.metrics = metrics;
    this.output = output;
  }

  public void accept(Input input) {
    if (input instanceof Input.Records records) {
      Stream stream = requireNonNull(streams.get(records.partition()));
      stream.append(records);
      keepToBudget(stream);
    } else if (input instanceof Input.Start start) {
      Settings settings = config.settings().withFramesBelow(start.frameLimitBytes());
      long topicId = start.mark().topicId();
      replace(
          new Stream(
              start.partition(), settings, topicId, start.mark().offset(), start.mark().maxTime()));
    } else if (input instanceof Input.Expired expired) {
      Stream old = requireNonNull(streams.get(expired.partition()));
      old.writer.endSpan();
      long maxTime = Math.max(old.writer.maxTime(), expired.maxTime());
      Stream stream =
          new Stream(old.partition, old.settings, old.topicId, expired.nextOffset(), maxTime);
      replace(stream);
      // Without a later frame, the keeper would take the hole for the end of the log.
      stream.writer.announce();
    } else if (input instanceof Input.UseDictionary use) {
      dictionaries.put(use.topic(), use.dictionary());
      for (Stream stream : streams.values()) {
        if (stream.partition.topic().equals(use.topic()) && stream.writer.hasOpenSpan()) {
          stream.rest();
        }
      }
    }
  }

  /** Sends the frames that have lingered, and ends the spans that are idle or old. */
  public void tick() {
    long now = clock.millis();
    Timing timing = config.timing();
    for (Stream stream : streams.values()) {
      if (stream.writer.hasPending() && now - stream.pendingTime >= timing.linger().toMillis()) {
        stream.writer.flush();
        keepToBudget(stream);
      }
      boolean idle = now - stream.inputTime >= timing.idle().toMillis();
      boolean old = stream.writer.hasOpenSpan() && now - stream.spanTime >= timing.age().toMillis();
      if (old || (idle && stream.countedBytes > 0)) {
        stream.rest();
      }
    }
  }

  /** Sends all that is pending. */
  public void flush() {
    for (Stream stream : streams.values()) {
      stream.writer.flush();
      keepToBudget(stream);
    }
  }

  /** What the open spans hold now. */
  long heldBytes() {
    return heldBytes;
  }

  private void replace(Stream stream) {
    Stream old = streams.put(stream.partition, stream);
    if (old != null) {
      old.writer.close();
      heldBytes -= old.countedBytes;
    }
  }

  private void keepToBudget(Stream grown) {
    grown.recount();
    long now = clock.millis();
    while (heldBytes > config.budgetBytes()) {
      streams.values().stream()
          .filter(stream -> stream.countedBytes > 0)
          .min(
              Comparator.comparing((Stream stream) -> stream.countedBytes < WORTH_FREEING_BYTES)
                  .thenComparingDouble(stream -> stream.activity(now)))
          .orElseThrow()
          .rest();
    }
  }

  @Override
  public void close() {
    streams.values().forEach(stream -> stream.writer.close());
    contexts.close();
  }

  /** One partition's writer, with its times and its share of the budget. */
  private final class Stream implements SpanWriter.Host {
    final TopicPartition partition;
    final Settings settings;
    final long topicId;
    final SpanWriter writer;
    long countedBytes;
    long pendingTime;
    long spanTime;
    long inputTime = clock.millis();
    private double recentBytes;
    private boolean spanBegins;

    Stream(TopicPartition partition, Settings settings, long topicId, long offset, long maxTime) {
      this.partition = partition;
      this.settings = settings;
      this.topicId = topicId;
      this.writer = new SpanWriter(contexts, settings, this, random, topicId, offset, maxTime);
    }

    void append(Input.Records input) {
      long now = clock.millis();
      if (!writer.hasPending()) {
        pendingTime = now;
      }
      long bytes = 0;
      for (LogRecord record : input.records()) {
        writer.append(record);
        bytes += record.bytes();
      }
      writer.advanceTo(input.nextOffset());
      recentBytes = activity(now) + bytes;
      inputTime = now;
    }

    double activity(long now) {
      return recentBytes * Math.exp((inputTime - now) / ACTIVITY_MILLIS);
    }

    void rest() {
      writer.rest();
      recount();
    }

    void recount() {
      heldBytes -= countedBytes;
      countedBytes = writer.memoryBytes();
      heldBytes += countedBytes;
    }

    @Override
    public @Nullable Dictionary dictionary() {
      spanBegins = true;
      return dictionaries.get(partition.topic());
    }

    @Override
    public void emit(byte[] frame, Codec codec, int rawBytes) {
      pendingTime = clock.millis();
      String topic = partition.topic();
      if (spanBegins) {
        spanBegins = false;
        spanTime = pendingTime;
        metrics.add(Counter.SPANS, topic, codec.name(), 1);
      }
      metrics.add(Counter.FRAMES, topic, codec.name(), 1);
      metrics.add(Counter.BYTES_IN, topic, codec.name(), rawBytes);
      metrics.add(Counter.BYTES_OUT, topic, codec.name(), frame.length);
      output.accept(partition, frame);
    }
  }
}
