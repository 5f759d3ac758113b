package io.walpress.cluster;

/** An executor whose threads do not keep a failed test's JVM alive. */
final class Threads {
  private Threads() {}

  static void start(Runnable task) {
    Thread thread = new Thread(task);
    thread.setDaemon(true);
    thread.start();
  }
}
