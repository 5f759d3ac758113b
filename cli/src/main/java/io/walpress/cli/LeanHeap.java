package io.walpress.cli;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/**
 * Collects all garbage whenever the heap has grown. Left alone, the serial collector lets old
 * garbage fill the largest heap allowed first. G1 does not, but is slower and larger for these
 * commands.
 */
final class LeanHeap {
  /** Set by {@code bin/walpress} where it chooses the collector. */
  static final String PROPERTY = "walpress.lean";

  private static final Duration PERIOD = Duration.ofMillis(250);

  private LeanHeap() {}

  static void startIfAsked() {
    if (Boolean.getBoolean(PROPERTY)) {
      Thread.ofPlatform().daemon().name("lean-heap").start(LeanHeap::watch);
    }
  }

  private static void watch() {
    Runtime runtime = Runtime.getRuntime();
    long size = runtime.totalMemory();
    while (true) {
      LockSupport.parkNanos(PERIOD.toNanos());
      if (runtime.totalMemory() > size) {
        runtime.gc();
        size = runtime.totalMemory();
      }
    }
  }
}
