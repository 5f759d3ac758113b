package io.walpress.benchmarks;

import io.walpress.consumer.WalpressConsumer;
import io.walpress.frame.LogRecord;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** Seeks and whole replays through the library, beside KafkaConsumer on the raw topic in zstd. */
final class ReadBenchmark {
  private static final long LARGE_BYTES = 2L << 30;
  private static final int SEEKS = 200;
  private static final Duration WAIT = Duration.ofSeconds(60);

  private final Broker broker;
  private final Table seeks =
      new Table("Median seek, ms", "205 MiB log", "2 GiB log", "Growth", "KafkaConsumer, 2 GiB");
  private final Table replays =
      new Table("Replay", "KafkaConsumer, MB/s", "walpress, MB/s", "Share");

  private ReadBenchmark(Broker broker) {
    this.broker = broker;
  }

  static void run(Setup setup) throws IOException {
    try (Broker broker = new Broker(setup)) {
      ReadBenchmark benchmark = new ReadBenchmark(broker);
      benchmark.measure("WAL", Records.ofWal(setup.wal()), setup.rounds());
      benchmark.measure("Events", Records.ofEvents(setup.events()), setup.rounds());
      setup.print(benchmark.seeks);
      setup.print(benchmark.replays);
    }
  }

  private void measure(String name, List<LogRecord> records, int rounds) {
    TopicPartition large = new TopicPartition(broker.newTopic(1), 0);
    TopicPartition small = new TopicPartition(broker.newTopic(1), 0);
    long bytes = broker.produce(large, records, LARGE_BYTES, "zstd");
    broker.produce(small, spread(records, LARGE_BYTES / 10), LARGE_BYTES / 10, "zstd");
    broker.compress(large.topic());
    broker.compress(small.topic());

    double kafkas = 0;
    double ours = 0;
    for (int round = 0; round < rounds; round++) {
      kafkas = Math.max(kafkas, bytes * 1e3 / replayNanos(KafkaConsumer::new, large));
      ours = Math.max(ours, bytes * 1e3 / replayNanos(WalpressConsumer::new, large));
    }
    replays.add(name, kafkas, ours, ours / kafkas);
    double inLarge = seekMillis(WalpressConsumer::new, large);
    double inSmall = seekMillis(WalpressConsumer::new, small);
    seeks.add(name, inSmall, inLarge, inLarge / inSmall, seekMillis(KafkaConsumer::new, large));
    broker.delete(large.topic(), small.topic());
  }

  /** Stretches from all over the records, so that a short log has the same mix as a long one. */
  private static List<LogRecord> spread(List<LogRecord> records, long bytes) {
    int stretch = Math.max(1, records.size() / 32);
    long every = (Records.bytes(records) + bytes - 1) / bytes;
    return IntStream.range(0, records.size())
        .filter(i -> i / stretch % every == 0)
        .mapToObj(records::get)
        .toList();
  }

  private double replayNanos(Opener opener, TopicPartition partition) {
    long end = broker.endOffsets(partition.topic());
    try (Consumer<byte[], byte[]> consumer = open(opener, partition)) {
      long start = System.nanoTime();
      consumer.seek(partition, 0);
      for (long count = 0; count < end; ) {
        count += consumer.poll(WAIT).count();
      }
      return (double) (System.nanoTime() - start);
    }
  }

  /** From the call to seek until the poll returns that record. */
  private double seekMillis(Opener opener, TopicPartition partition) {
    long end = broker.endOffsets(partition.topic());
    Random random = new Random(1);
    double[] millis = new double[SEEKS];
    try (Consumer<byte[], byte[]> consumer = open(opener, partition)) {
      for (int i = 0; i < SEEKS; i++) {
        long offset = random.nextLong(end);
        long start = System.nanoTime();
        consumer.seek(partition, offset);
        if (consumer.poll(WAIT).records(partition).getFirst().offset() != offset) {
          throw new IllegalStateException("a seek to " + offset + " went astray");
        }
        millis[i] = (double) (System.nanoTime() - start) / 1e6;
      }
    }
    return JobBenchmark.median(millis);
  }

  private interface Opener extends Function<Map<String, Object>, Consumer<byte[], byte[]>> {}

  private Consumer<byte[], byte[]> open(Opener opener, TopicPartition partition) {
    Consumer<byte[], byte[]> consumer =
        opener.apply(
            Map.of(
                "bootstrap.servers",
                broker.address(),
                "receive.buffer.bytes",
                -1,
                "key.deserializer",
                ByteArrayDeserializer.class,
                "value.deserializer",
                ByteArrayDeserializer.class));
    consumer.assign(List.of(partition));
    return consumer;
  }
}
