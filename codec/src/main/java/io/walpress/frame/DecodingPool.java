package io.walpress.frame;

import java.util.ArrayDeque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * The threads and contexts with which a reader decodes spans before it comes to them. Only that
 * reader calls it.
 */
public final class DecodingPool implements AutoCloseable {
  /** What a reader's budget must have room for: the spans in the works, and their decoders. */
  public static final long MEMORY_BYTES = 64 << 20;

  /** So many spans are decoded ahead, each on a thread. */
  static final int SPANS = 2;

  /** Short spans are not worth a handover, and long ones would hold too many records. */
  private static final int MIN_SPAN_BYTES = 8 << 10;

  private static final int MAX_SPAN_BYTES = 8 << 20;

  private final ExecutorService threads = Executors.newFixedThreadPool(SPANS, DecodingPool::thread);
  private final ArrayDeque<Contexts> spare = new ArrayDeque<>();

  private static Thread thread(Runnable work) {
    Thread thread = new Thread(work, "walpress-decoder");
    thread.setDaemon(true);
    return thread;
  }

  static boolean suits(long spanBytes) {
    return spanBytes >= MIN_SPAN_BYTES && spanBytes <= MAX_SPAN_BYTES;
  }

  CompletableFuture<Void> run(Runnable work) {
    return CompletableFuture.runAsync(work, threads);
  }

  Contexts lend() {
    return spare.isEmpty() ? new Contexts() : spare.pop();
  }

  void takeBack(Contexts contexts) {
    if (spare.size() < SPANS) {
      spare.push(contexts);
    } else {
      contexts.close();
    }
  }

  /** Follows the closing of all followers that use it. */
  @Override
  public void close() {
    threads.shutdown();
    spare.forEach(Contexts::close);
    spare.clear();
  }
}
