package io.walpress.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.walpress.codec.Header;
import io.walpress.codec.text.EventSamples;
import io.walpress.dictionary.Retirement;
import io.walpress.frame.LogRecord;
import io.walpress.health.Verification;
import io.walpress.keeper.Trimmer;
import io.walpress.seek.LogReader;
import io.walpress.seek.OutsideLogException;
import io.walpress.seek.Scan;
import io.walpress.seek.StoredLog;
import io.walpress.topics.Cluster;
import io.walpress.topics.KafkaLogs;
import io.walpress.topics.KafkaRecords;
import io.walpress.topics.Logs;
import io.walpress.topics.TestKafka;
import io.walpress.topics.TopicSetup;
import io.walpress.topics.UnavailableException;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.zip.CRC32C;
import org.apache.flink.api.common.JobID;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Writers, seekers, retraining, trimming and job restarts at once, for a minute or for {@code
 * -Dtorture.minutes=N}. Each record carries a checksum of its content and of its offset.
 */
class TortureTest {
  private static final int PARTITIONS = 2;
  private static final int MINUTES = Integer.getInteger("torture.minutes", 1);

  /** Growth between the run's second quarter and its last that is still flat. */
  private static final double MEMORY_TOLERANCE = 1.15;

  private interface Round {
    void run(LogReader reader, Random random) throws Exception;
  }

  private final Cluster cluster = TestKafka.cluster();
  private final String topic = TestKafka.newName();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<Future<?>> actors = new ArrayList<>();
  private final AtomicLong checked = new AtomicLong();
  private final AtomicLong retired = new AtomicLong();
  private final AtomicLong restarts = new AtomicLong();
  private volatile JobID jobId;
  private volatile boolean running = true;

  @Test
  @Timeout(value = 1, unit = TimeUnit.DAYS)
  void everyRecordReadIsAsWrittenAndMemoryStaysFlat() throws Exception {
    try (KafkaLogs logs = new KafkaLogs(cluster)) {
      new TopicSetup(logs).createIfMissing(topic, PARTITIONS);
    }
    JobConfig config =
        TestJobs.config(
            cluster, "--topic", topic, "--keep-raw=0", "--boundary=8KiB", "--retrain-every=1s");
    List<Long> heap = new ArrayList<>();
    List<Long> resident = new ArrayList<>();
    try (EmbeddedJob job = EmbeddedJob.start(config, 1)) {
      for (int i = 0; i < PARTITIONS; i++) {
        TopicPartition partition = new TopicPartition(topic, i);
        TestJobs.awaitMark(cluster, partition);
        actors.add(threads.submit(() -> write(partition)));
        repeat(100, this::seek);
      }
      jobId = job.id();
      repeat(3000, this::trim);
      repeat(15_000, (reader, random) -> restart(job.cluster(), config));
      for (int tick = 0; tick < 60 * MINUTES && actors.stream().noneMatch(Future::isDone); tick++) {
        Thread.sleep(1000);
        if (tick % (3 * MINUTES) == 0) {
          System.gc();
          heap.add(ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() >> 20);
          resident.add(residentMiB());
        }
      }
      // On a busy machine, a minute may be too short for a dictionary to come and go.
      TestJobs.until(() -> retired.get() > 0 || actors.stream().anyMatch(Future::isDone));
      running = false;
      for (Future<?> actor : actors) {
        actor.get();
      }
      verifyAll();
    } finally {
      running = false;
      threads.shutdownNow();
    }
    System.out.printf(
        "%s records checked, %s dictionaries retired, %s restarts%nheap MiB %s%nresident MiB %s%n",
        checked, retired, restarts, heap, resident);
    assertThat(checked.get()).isGreaterThan(1000);
    assertThat(retired.get()).isPositive();
    assertFlat(heap);
    if (MINUTES >= 10) {
      // Before that, the JIT and the allocator are still taking memory.
      assertFlat(resident);
    }
  }

  private void repeat(int pauseMillis, Round round) {
    Random random = new Random(actors.size());
    actors.add(
        threads.submit(() -> {
          try (KafkaLogs logs = new KafkaLogs(cluster);
              LogReader reader = new LogReader(logs)) {
            while (pause(1 + random.nextInt(2 * pauseMillis))) {
              try {
                round.run(reader, random);
              } catch (UnavailableException busyMachine) {
                // Nothing was read, so nothing was wrong.
              }
            }
          }
          return null;
        }));
  }

  private boolean pause(int millis) throws InterruptedException {
    for (int left = millis; left > 0 && running; left -= 100) {
      Thread.sleep(Math.min(left, 100));
    }
    return running;
  }

  /** Changes the kind of event every few seconds, so that new dictionaries keep winning. */
  private Void write(TopicPartition partition) throws InterruptedException {
    EventSamples.Kind[] kinds = EventSamples.Kind.values();
    Map<String, Integer> patient = Map.of("delivery.timeout.ms", 3_600_000);
    try (Producer<byte[], byte[]> producer = cluster.newProducer("none", patient)) {
      long offset = 0;
      for (int phase = 0; running; phase++) {
        EventSamples events = new EventSamples(kinds[phase % kinds.length], phase);
        for (int round = 0; round < 60 && pause(100); round++) {
          List<Future<?>> sent = new ArrayList<>();
          for (LogRecord record : TestEvents.next(events, offset, 15_000)) {
            sent.add(producer.send(KafkaRecords.toProducerRecord(partition, sealed(record))));
          }
          sent.forEach(cluster::await);
          offset += sent.size();
        }
      }
    }
    return null;
  }

  private void seek(LogReader reader, Random random) {
    TopicPartition partition = new TopicPartition(topic, random.nextInt(PARTITIONS));
    Logs.Range range = reader.log(topic).range(partition.partition());
    long offset = range.start() + random.nextLong(range.end() - range.start() + 1);
    long end = Math.min(range.end(), offset + random.nextInt(300));
    try (Scan scan = new Scan(reader, partition, offset, end)) {
      for (; offset < end; offset++) {
        check(scan.next(), offset);
      }
    } catch (OutsideLogException trimmedMeanwhile) {
      assertThat(offset).isLessThan(reader.log(topic).range(partition.partition()).start());
    }
  }

  private void trim(LogReader reader, Random random) {
    StoredLog log = reader.log(topic);
    Trimmer trimmer = new Trimmer(reader.logs(), log);
    for (int partition = 0; partition < PARTITIONS; partition++) {
      long offset = Math.max(0, trimmer.limit(partition) - random.nextInt(10_000));
      trimmer.execute(trimmer.plan(partition, offset));
    }
    retired.addAndGet(Retirement.retireUnused(log).size());
  }

  /** Cancels the job and submits it again, with no state, to the same cluster. */
  private void restart(MiniCluster flink, JobConfig config) throws Exception {
    flink.cancelJob(jobId).get();
    flink.requestJobResult(jobId).get();
    StreamExecutionEnvironment env = new StreamExecutionEnvironment().setParallelism(1);
    Job.define(env, config);
    jobId = flink.submitJob(env.getStreamGraph().getJobGraph()).get().getJobID();
    restarts.incrementAndGet();
  }

  private void verifyAll() {
    try (KafkaLogs logs = new KafkaLogs(cluster)) {
      for (int i = 0; i < PARTITIONS; i++) {
        TopicPartition partition = new TopicPartition(topic, i);
        TestJobs.awaitMark(cluster, partition);
        Verification all = Verification.of(logs, partition, r -> check(r, r.offset()));
        assertThat(all.losses()).isEmpty();
        assertThat(all.records()).isEqualTo(logs.range(partition).end() - all.startOffset());
      }
    }
  }

  private static LogRecord sealed(LogRecord record) {
    List<Header> headers = new ArrayList<>(record.headers());
    headers.add(new Header("checksum", checksum(record, record.offset())));
    return new LogRecord(0, -1, record.timeType(), record.key(), headers, record.value());
  }

  private void check(LogRecord record, long offset) {
    assertThat(record.offset()).isEqualTo(offset);
    assertThat(record.headers()).endsWith(new Header("checksum", checksum(record, offset)));
    checked.incrementAndGet();
  }

  private static byte[] checksum(LogRecord record, long offset) {
    CRC32C crc = new CRC32C();
    crc.update(ByteBuffer.allocate(Long.BYTES).putLong(offset).array());
    crc.update(record.key() == null ? new byte[0] : record.key());
    crc.update(record.value());
    return ByteBuffer.allocate(Integer.BYTES).putInt((int) crc.getValue()).array();
  }

  /** Zero where the system has no such file. */
  private static long residentMiB() throws IOException {
    Path status = Path.of("/proc/self/status");
    return !Files.exists(status)
        ? 0
        : Files.readAllLines(status).stream()
                .filter(line -> line.startsWith("VmRSS"))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                .sum()
            >> 10;
  }

  /** Lows are compared, since a training or a restart raises single samples. */
  private static void assertFlat(List<Long> samples) {
    int quarter = samples.size() / 4;
    long early = Collections.min(samples.subList(quarter, 2 * quarter));
    long late = Collections.min(samples.subList(3 * quarter, samples.size()));
    assertThat((double) late).as("MiB: %s", samples).isLessThanOrEqualTo(early * MEMORY_TOLERANCE);
  }
}
