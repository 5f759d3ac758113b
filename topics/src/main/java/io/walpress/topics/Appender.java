package io.walpress.topics;

import io.walpress.codec.WalpressException;
import io.walpress.frame.LogRecord;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.jspecify.annotations.Nullable;

/** Sends many records, and stops at the first that fails. For one thread at a time. */
public final class Appender implements AutoCloseable {
  private final Cluster cluster;
  private final Producer<byte[], byte[]> producer;
  private final AtomicLong stored = new AtomicLong();
  private final AtomicReference<@Nullable Exception> failure = new AtomicReference<>();

  public Appender(Cluster cluster) {
    this.cluster = cluster;
    // The buffer has to take the largest record. Only what is in use is allocated.
    long bufferBytes = LogRecord.MAX_BYTES + (2L << 20);
    this.producer =
        cluster.newProducer(
            "lz4", Map.of("batch.size", 256 << 10, "linger.ms", 5, "buffer.memory", bufferBytes));
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The callback has the result.
  public void send(ProducerRecord<byte[], byte[]> record) {
    cluster.call(() -> producer.send(record, this::completed));
    check();
  }

  /** Returns once all records are stored, with their number. */
  public long finish() {
    producer.flush();
    check();
    return stored.get();
  }

  private void completed(RecordMetadata unused, @Nullable Exception exception) {
    if (exception == null) {
      stored.incrementAndGet();
    } else {
      failure.compareAndSet(null, exception);
    }
  }

  private void check() {
    Exception first = failure.get();
    if (first != null) {
      producer.flush();
      throw new WalpressException(
          KafkaFailures.explain(cluster, first).getMessage()
              + " ("
              + stored
              + " records were stored)",
          first);
    }
  }

  /** Sends what was given to it, even if the caller has failed since. */
  @Override
  public void close() {
    producer.close(failure.get() == null ? cluster.timeout() : Duration.ZERO);
  }
}
