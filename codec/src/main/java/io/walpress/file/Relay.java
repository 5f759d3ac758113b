package io.walpress.file;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Threads that read a job one at a time, work side by side, and write in the order that they read.
 * A job stays with one thread and in its buffers, so nothing is copied or queued between them. A
 * failure too waits for its turn, so output and errors are those of a single thread.
 */
final class Relay {
  /** One thread's part. */
  interface Runner {
    /**
     * Takes the next job, while no other runner reads. False if it is the last, or there is none.
     */
    boolean read() throws IOException;

    /** Does the job, and writes only after {@link Turn#await}. */
    void work(Turn turn) throws IOException;
  }

  /** A job's place in the order. */
  final class Turn {
    private final long job;

    private Turn(long job) {
      this.job = job;
    }

    /** Whether the earlier jobs are written. */
    boolean hasCome() {
      return jobsWritten == job;
    }

    /** Waits until they are. If one of them failed, it throws. */
    void await() throws IOException {
      awaitTurn(job);
    }
  }

  private final IntFunction<Runner> runners;
  private final int maxThreads;

  private final Object reading = new Object();
  private final List<Thread> helpers = new ArrayList<>();
  private long jobsRead;
  private boolean exhausted;

  private volatile long jobsWritten;
  private volatile @Nullable Throwable failure;

  private Relay(IntFunction<Runner> runners, int maxThreads) {
    this.runners = runners;
    this.maxThreads = maxThreads;
  }

  /**
   * Runs all jobs, on the calling thread and on as many more as there is work for.
   *
   * @param runners gives each thread its runner, by numbers from 0 up
   */
  static void run(IntFunction<Runner> runners, int maxThreads) throws IOException {
    new Relay(runners, maxThreads).lead();
  }

  /** Threads for all cores, as far as half the heap has room for them. */
  static int threadsFor(long bytesPerThread) {
    Runtime runtime = Runtime.getRuntime();
    long fitting = runtime.maxMemory() / 2 / bytesPerThread;
    return (int) Math.max(1, Math.min(runtime.availableProcessors(), fitting));
  }

  private void lead() throws IOException {
    loop(runners.apply(0));
    List<Thread> started;
    synchronized (reading) {
      exhausted = true;
      started = List.copyOf(helpers);
    }
    started.forEach(this::join);
    Throwable thrown = failure;
    if (thrown instanceof IOException io) {
      throw io;
    } else if (thrown instanceof RuntimeException unchecked) {
      throw unchecked;
    } else if (thrown instanceof Error error) {
      throw error;
    }
  }

  private void loop(Runner runner) {
    while (true) {
      long job = -1;
      try {
        synchronized (reading) {
          if (exhausted || failure != null) {
            return;
          }
          job = jobsRead++;
          exhausted = true; // Stays so if reading fails.
          exhausted = !runner.read();
          if (!exhausted && helpers.size() + 1 < maxThreads) {
            startHelper();
          }
        }
        runner.work(new Turn(job));
        awaitTurn(job);
        passTurn(job);
      } catch (IOException | RuntimeException | Error e) {
        failInTurn(job, e);
        return;
      }
    }
  }

  private void startHelper() {
    Runner runner = runners.apply(helpers.size() + 1);
    Thread helper = new Thread(() -> loop(runner), "walpress-file-" + (helpers.size() + 1));
    helper.start();
    helpers.add(helper);
  }

  private synchronized void awaitTurn(long job) throws IOException {
    try {
      while (jobsWritten < job && failure == null) {
        wait();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      fail(new InterruptedIOException("interrupted"));
    }
    if (failure != null) {
      throw new IOException("an earlier job failed");
    }
  }

  private synchronized void passTurn(long job) {
    jobsWritten = job + 1;
    notifyAll();
  }

  private void failInTurn(long job, Throwable thrown) {
    try {
      awaitTurn(job);
      fail(thrown);
    } catch (IOException earlier) {
      // The first failure is the one to report.
    }
  }

  private synchronized void fail(Throwable thrown) {
    if (failure == null) {
      failure = thrown;
    }
    notifyAll();
  }

  /** Waits even when interrupted, because the helper's buffers are about to be reused or freed. */
  private void join(Thread helper) {
    boolean interrupted = false;
    while (helper.isAlive()) {
      try {
        helper.join();
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
