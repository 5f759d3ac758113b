package io.walpress.cluster;

import io.walpress.catalog.Catalog;
import io.walpress.catalog.Mark;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;

/** What befalls the job. Each fault returns once the mark of every partition has moved again. */
final class FlinkFaults {
  private static final List<String> CODECS = List.of("auto", "zstd", "lz4");

  /** Raw records go almost at once, so a mark that moves too far loses them for good. */
  private static final String TUNING =
      "--boundary 256KiB --frame 32KiB --linger 200ms --keep-raw 1s --retrain-every 20s";

  private final Flink flink;
  private final Catalog catalog;
  private final List<String> logOptions;
  private final Random random;
  private String job;
  private int parallelism = 2;
  private int submissions;
  private int turn;

  FlinkFaults(Flink flink, Catalog catalog, List<String> logOptions, Random random) {
    this.flink = flink;
    this.catalog = catalog;
    this.logOptions = logOptions;
    this.random = random;
  }

  /** Submits the job, with the next codec. */
  void submit(String... flinkOptions) {
    List<String> forFlink = new ArrayList<>(List.of(flinkOptions));
    forFlink.addAll(List.of("--parallelism", String.valueOf(parallelism)));
    List<String> forJob = new ArrayList<>(logOptions);
    forJob.addAll(List.of(TUNING.split(" ")));
    forJob.addAll(List.of("--codec", CODECS.get(submissions++ % CODECS.size())));
    Waits.until("a submission", () -> trySubmit(forFlink, forJob));
    awaitProgress();
  }

  private boolean trySubmit(List<String> forFlink, List<String> forJob) {
    try {
      job = flink.run(forFlink, forJob);
      return true;
    } catch (AssertionError refused) {
      if (refused.getMessage().contains("cannot reach Kafka")) {
        return false;
      }
      throw refused;
    }
  }

  void killTaskManager() {
    Node taskManager = next();
    taskManager.kill();
    flink.awaitTaskManagers(1);
    taskManager.start();
    flink.awaitTaskManagers(2);
    awaitProgress();
  }

  /** It wakes with open spans and unsent frames, after its successor has moved the marks. */
  void pauseTaskManager() {
    Node taskManager = next();
    taskManager.pause();
    flink.awaitTaskManagers(1);
    awaitProgress();
    taskManager.wake();
    flink.awaitTaskManagers(2);
    awaitProgress();
  }

  /** The job dies with it, and its tasks write on until they notice. */
  void killJobManager() {
    flink.jobManager().kill();
    flink.jobManager().start();
    flink.awaitTaskManagers(2);
    submit();
  }

  void rescale() {
    AtomicReference<String> savepoint = new AtomicReference<>();
    Waits.until(
        "a savepoint",
        () -> {
          savepoint.set(flink.stopWithSavepoint(job));
          return savepoint.get() != null;
        });
    flink.awaitEnd(job);
    parallelism = (parallelism + random.nextInt(Flink.SLOTS - 1)) % Flink.SLOTS + 1;
    submit("--fromSavepoint", savepoint.get());
  }

  void restartWithoutState() throws Exception {
    flink.cancel(job);
    submit();
  }

  void killAll(Duration downtime) throws InterruptedException {
    flink.taskManagers().forEach(Node::kill);
    flink.jobManager().kill();
    Thread.sleep(downtime.toMillis());
    flink.jobManager().start();
    flink.taskManagers().forEach(Node::start);
    flink.awaitTaskManagers(2);
    submit();
  }

  /** Each in turn, but not one that has no task. */
  private Node next() {
    AtomicReference<Node> busy = new AtomicReference<>();
    Waits.until(
        "a busy TaskManager",
        () -> {
          busy.set(flink.taskManagers().get(turn++ % 2));
          return flink.hasTasks(job, busy.get());
        });
    return busy.get();
  }

  void awaitProgress() {
    flink.awaitRunning(job);
    AtomicReference<List<Long>> first = new AtomicReference<>();
    Waits.until(
        "marks that move",
        () -> {
          List<Long> marks = marks();
          first.compareAndSet(null, marks);
          return IntStream.range(0, Load.PARTITIONS)
              .allMatch(p -> marks.get(p) > first.get().get(p));
        });
  }

  private List<Long> marks() {
    catalog.refresh();
    return IntStream.range(0, Load.PARTITIONS).mapToObj(catalog::mark).map(Mark::offset).toList();
  }
}
