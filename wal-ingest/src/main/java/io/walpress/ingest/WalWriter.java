package io.walpress.ingest;

import io.walpress.archive.Lineage;
import io.walpress.archive.LsnRange;
import io.walpress.archive.WalArchive;
import io.walpress.archive.WalReader;
import io.walpress.codec.WalpressException;
import io.walpress.codec.wal.WalAddress;
import io.walpress.frame.LogRecord;
import io.walpress.topics.Cluster;
import io.walpress.topics.KafkaLogs;
import io.walpress.topics.TopicSetup;
import io.walpress.topics.UnavailableException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.jspecify.annotations.Nullable;

/**
 * Stores WAL in an archive: it compares what is there already, and writes what is missing. For one
 * thread at a time.
 *
 * <p>Kafka can store a later batch after an earlier one has failed. So only one batch is ever on
 * its way, and a writer that fails or is killed leaves no hole behind it.
 */
public final class WalWriter implements AutoCloseable {
  /** No run crosses a multiple of this in LSN. */
  public static final int RUN_BYTES = 256 << 10;

  private static final int MAX_BATCH_BYTES = 2 << 20;

  /** After a pause this long, another writer may have gone on in its place. */
  private static final long QUIET_NANOS = Duration.ofMillis(500).toNanos();

  private final KafkaLogs logs;
  private final WalArchive archive;
  private final Producer<byte[], byte[]> producer;
  private final int batchBytes;
  private @Nullable Lineage lineage;
  private int lastTimeline;
  private LsnRange lastWritten = new LsnRange(0, 0);

  /** The lineage does not show what this writer has stored since, all of it below this LSN. */
  private long writtenLsn;

  private long lastUseNanos;

  private WalWriter(KafkaLogs logs, String topic, int messageBytes) {
    this.logs = logs;
    // With room to spare for WAL that does not compress, so that Kafka never splits a batch.
    int limit = Math.min(messageBytes, MAX_BATCH_BYTES + RUN_BYTES);
    this.batchBytes = Math.max(1, limit / RUN_BYTES - 1) * RUN_BYTES;
    long lingerMs = Math.min(1000, logs.cluster().timeout().toMillis() / 2);
    this.producer =
        logs.cluster().newProducer("lz4", Map.of("batch.size", limit, "linger.ms", lingerMs));
    this.archive = new WalArchive(logs, topic);
  }

  /** Creates the topic if it is missing. */
  public static WalWriter open(Cluster cluster, String topic) {
    KafkaLogs logs = new KafkaLogs(cluster);
    try {
      TopicSetup setup = new TopicSetup(logs);
      int partitions = setup.createIfMissing(topic, 1).partitions();
      Config settings = setup.settings(topic);
      if (partitions != 1 || settings.get("cleanup.policy").value().contains("compact")) {
        throw new WalpressException(
            topic + " cannot hold WAL, which needs one partition and cleanup.policy=delete");
      }
      return new WalWriter(
          logs, topic, Integer.parseInt(settings.get("max.message.bytes").value()));
    } catch (RuntimeException e) {
      logs.close();
      throw e;
    }
  }

  public WalArchive archive() {
    return archive;
  }

  /** The most that goes to Kafka at once. */
  public int batchBytes() {
    return batchBytes;
  }

  /**
   * Returns once that WAL is durable.
   *
   * @return the number of bytes that were not there before
   * @throws ConflictException if the archive has other bytes at one of those addresses
   */
  public long store(int timeline, long lsn, byte[] data, int length) throws IOException {
    LsnRange range = new LsnRange(lsn, lsn + length);
    Lineage known = compare(timeline, lsn, data, length);
    // Until the last acknowledgement, what the topic holds is in doubt.
    lineage = null;
    boolean alone = true;
    long written = 0;
    for (LsnRange missing : range.without(known.own())) {
      for (long from = missing.start(); from < missing.end(); ) {
        long end = Math.min(missing.end(), from - from % RUN_BYTES + batchBytes);
        alone &= write(timeline, new LsnRange(from, end), data, lsn);
        written += end - from;
        from = end;
      }
    }
    lineage = alone ? known : null;
    if (written > 0) {
      writtenLsn = range.end();
      lastTimeline = timeline;
      lastWritten = new LsnRange(range.end() - 1, range.end());
    }
    lastUseNanos = System.nanoTime();
    return written;
  }

  /** Fails if the archive has other bytes for any of that WAL, and returns what it has. */
  public Lineage compare(int timeline, long lsn, byte[] data, int length) throws IOException {
    Lineage known = lineage;
    if (known == null
        || known.timeline() != timeline
        || lsn < writtenLsn
        || (System.nanoTime() - lastUseNanos > QUIET_NANOS && archive.isStale())) {
      known = archive.refresh().lineage(timeline);
      if (known.storedUntil(lastWritten.start()) < lastWritten.end() && timeline == lastTimeline) {
        lastWritten = new LsnRange(0, 0);
        throw new UnavailableException(
            "Kafka has lost WAL in " + archive.topic() + " that it had acknowledged", null);
      }
      lineage = known;
      writtenLsn = 0;
    }
    lastUseNanos = System.nanoTime();
    for (LsnRange stored : known.stored()) {
      archive
          .reader()
          .read(
              known,
              stored.within(new LsnRange(lsn, lsn + length)),
              (from, theirs, count) -> {
                int differs =
                    WalReader.mismatch(new LsnRange(from, from + count), theirs, from, data, lsn);
                if (differs >= 0) {
                  throw new ConflictException(archive.topic(), timeline, from + differs);
                }
              });
    }
    return known;
  }

  /** Makes the next call look at the archive anew. */
  public void forget() {
    lineage = null;
  }

  /** Writes one batch. False if another writer's records have come before it. */
  private boolean write(int timeline, LsnRange range, byte[] data, long dataLsn) {
    Cluster cluster = logs.cluster();
    // Waits for the topic's leader, so that no send below fails alone for want of it.
    cluster.call(() -> producer.partitionsFor(archive.topic()));
    long now = System.currentTimeMillis();
    List<ProducerRecord<byte[], byte[]>> runs = new ArrayList<>();
    List<Future<RecordMetadata>> sent = new ArrayList<>();
    for (long lsn = range.start(); lsn < range.end(); ) {
      long end = Math.min(range.end(), lsn - lsn % RUN_BYTES + RUN_BYTES);
      ProducerRecord<byte[], byte[]> run =
          new ProducerRecord<>(
              archive.topic(),
              0,
              now,
              new WalAddress(timeline, lsn).toKey(),
              Arrays.copyOfRange(data, (int) (lsn - dataLsn), (int) (end - dataLsn)));
      Future<RecordMetadata> future = cluster.call(() -> producer.send(run));
      if (future.isDone()) {
        cluster.await(future);
      }
      runs.add(run);
      sent.add(future);
      lsn = end;
    }
    producer.flush();
    boolean alone = true;
    for (int i = 0; i < runs.size(); i++) {
      long offset = cluster.await(sent.get(i)).offset();
      alone &=
          archive.add(
              new LogRecord(
                  offset,
                  now,
                  LogRecord.TimeType.CREATE,
                  runs.get(i).key(),
                  List.of(),
                  runs.get(i).value()));
    }
    return alone;
  }

  @Override
  public void close() {
    boolean interrupted = Thread.interrupted();
    producer.close(Duration.ZERO);
    archive.close();
    logs.close();
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
