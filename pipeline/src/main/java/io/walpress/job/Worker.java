package io.walpress.job;

import io.walpress.topics.KafkaLogs;
import io.walpress.topics.UnavailableException;
import java.time.Duration;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A thread that repeats one step, with Kafka clients of its own, and waits out outages. */
final class Worker implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Worker.class);
  private static final Duration PAUSE = Duration.ofSeconds(1);

  /** A step that native code holds up longer is left to end by itself. */
  private static final Duration STOP_WAIT = Duration.ofSeconds(5);

  interface Step {
    void run() throws InterruptedException;
  }

  private final String name;
  private final KafkaLogs logs;
  private final Consumer<Throwable> onFailure;
  private Thread thread = new Thread();
  private volatile boolean stopped;

  Worker(String name, KafkaLogs logs, Consumer<Throwable> onFailure) {
    this.name = name;
    this.logs = logs;
    this.onFailure = onFailure;
  }

  /** For the step alone. */
  KafkaLogs logs() {
    return logs;
  }

  /** Starts the thread, which runs {@code cleanup} when it ends. */
  void start(Step step, Runnable cleanup) {
    thread = new Thread(() -> repeat(step, cleanup), "walpress-" + name);
    thread.setDaemon(true);
    thread.start();
  }

  private void repeat(Step step, Runnable cleanup) {
    try (KafkaLogs unused = logs) {
      try {
        while (!stopped) {
          runOnce(step);
        }
      } finally {
        cleanup.run();
      }
    } catch (InterruptedException | RuntimeException | Error e) {
      if (!stopped) {
        onFailure.accept(e);
      }
    }
  }

  private void runOnce(Step step) throws InterruptedException {
    try {
      step.run();
    } catch (UnavailableException e) {
      LOG.warn("{}: {}; will try again", name, e.getMessage());
      Thread.sleep(PAUSE.toMillis());
    }
  }

  @Override
  public void close() {
    stopped = true;
    thread.interrupt();
    try {
      thread.join(STOP_WAIT.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
