package io.walpress.cli;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import org.apache.kafka.common.utils.Utils;
import org.slf4j.LoggerFactory;

/** Closes things, the newest first, when it is closed or the process is told to end. */
final class Cleanup implements AutoCloseable {
  private final Deque<AutoCloseable> open = new ArrayDeque<>();
  private volatile boolean ending;

  Cleanup() {
    // Closing logs, and Log4j cannot start once the process is ending.
    LoggerFactory.getLogger(Cleanup.class);
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  ending = true;
                  close();
                },
                "walpress-cleanup"));
  }

  /** Whether the process has been told to end, which makes whatever is still running fail. */
  boolean isEnding() {
    return ending;
  }

  /** Starts something, and holds back the end of the process until it can be closed. */
  synchronized <T extends AutoCloseable> T start(Callable<T> start) throws Exception {
    if (ending) {
      throw new CancellationException();
    }
    return add(start.call());
  }

  synchronized <T extends AutoCloseable> T add(T resource) {
    open.push(resource);
    return resource;
  }

  @Override
  public synchronized void close() {
    while (!open.isEmpty()) {
      AutoCloseable resource = open.pop();
      Utils.closeQuietly(resource, resource.getClass().getSimpleName());
    }
  }
}
