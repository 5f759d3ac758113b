package io.walpress.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.walpress.catalog.Catalog;
import io.walpress.topics.KafkaLogs;
import io.walpress.topics.TopicSetup;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;

/** Three brokers, a JobManager and two TaskManagers under load, with a reader that follows. */
final class FaultRun implements AutoCloseable {
  private static final String TOPIC = "events";

  interface Action {
    void run() throws Exception;
  }

  record Fault(String name, Action action) {}

  final KafkaFaults kafka;
  final FlinkFaults flink;
  final Load load;

  private final long startNanos = System.nanoTime();
  private final Map<String, Integer> counts = new TreeMap<>();
  private final Random random;
  private final Processes processes;
  private final KafkaLogs kafkaLogs;
  private final KafkaLogs flinkLogs;
  private final List<String> logOptions;
  private final Replay follower;

  FaultRun(Processes processes, int recordsPerSecond) throws IOException {
    long seed = Long.getLong("seed", 1);
    say("seed " + seed + " (set it with -Dseed); logs in " + processes.dir());
    this.random = new Random(seed);
    this.processes = processes;
    Flink cluster = new Flink(processes, 2, "");
    Brokers brokers = new Brokers(processes);
    kafkaLogs = new KafkaLogs(brokers.cluster());
    flinkLogs = new KafkaLogs(brokers.cluster());
    logOptions = List.of("--bootstrap-server", brokers.bootstrapServer(), "--topic", TOPIC);
    kafka = new KafkaFaults(brokers, kafkaLogs, TOPIC, new Random(random.nextLong()));
    flink =
        new FlinkFaults(
            cluster, new Catalog(flinkLogs, TOPIC), logOptions, new Random(random.nextLong()));

    Waits.until(
        "three brokers",
        () -> kafkaLogs.admin().describeCluster().nodes().get().size() == Brokers.COUNT);
    new TopicSetup(kafkaLogs).createIfMissing(TOPIC, Load.PARTITIONS);
    assertThat(kafka.partitions())
        .as("created topics get the cluster's replication")
        .allMatch(partition -> partition.replicas().size() == Brokers.COUNT);
    load = new Load(brokers.cluster(), TOPIC, recordsPerSecond);
    follower = new Replay(processes, "follower", withLog("--follow"));
    cluster.awaitTaskManagers(2);
    flink.submit();
    say("running");
  }

  /** Each fault that many times, in the seed's order. */
  List<Fault> shuffled(int times, Fault... faults) {
    List<Fault> order = new ArrayList<>();
    Collections.nCopies(times, List.of(faults)).forEach(order::addAll);
    Collections.shuffle(order, random);
    return order;
  }

  /** Goes through both lists at once, so that Kafka's faults strike during Flink's recoveries. */
  void inflict(List<Fault> onKafka, List<Fault> onFlink)
      throws InterruptedException, ExecutionException {
    CompletableFuture<Void> first = inflict(onKafka);
    CompletableFuture<Void> second = inflict(onFlink);
    CompletableFuture.anyOf(first, second).get();
    CompletableFuture.allOf(first, second).get();
    flink.awaitProgress();
  }

  private CompletableFuture<Void> inflict(List<Fault> faults) {
    return CompletableFuture.runAsync(() -> faults.forEach(this::inflict), Threads::start);
  }

  private void inflict(Fault fault) {
    say(fault.name());
    try {
      fault.action().run();
    } catch (Exception e) {
      throw new AssertionError("no recovery from: " + fault.name(), e);
    }
    follower.assertFollowing();
    synchronized (counts) {
      counts.merge(fault.name(), 1, Integer::sum);
    }
  }

  int faults() {
    return counts.values().stream().mapToInt(count -> count).sum();
  }

  /** Ends the load at that many records or more, and checks every one. */
  void check(long leastRecords) {
    long endOffset = load.finish(leastRecords);
    follower.awaitOffset(endOffset);
    Waits.until(
        "an empty raw topic",
        () ->
            IntStream.range(0, Load.PARTITIONS)
                .allMatch(p -> kafkaLogs.range(new TopicPartition(TOPIC, p)).start() == endOffset));
    new Replay(processes, "replay", logOptions).awaitEndAt(endOffset);
    say(
        faults()
            + " faults "
            + counts
            + "; "
            + endOffset * Load.PARTITIONS
            + " records, all exact");
  }

  /** Runs a command of walpress on the log, and prints what it says. */
  void show(String command) {
    say(processes.walpress(command, withLog(command)).run());
  }

  private List<String> withLog(String word) {
    return Stream.concat(Stream.of(word), logOptions.stream()).toList();
  }

  private void say(String text) {
    System.out.printf("%5d s  %s%n", (System.nanoTime() - startNanos) / 1_000_000_000, text);
  }

  @Override
  public void close() {
    kafkaLogs.close();
    flinkLogs.close();
  }
}
