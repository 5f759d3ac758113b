package io.walpress.archive;

import static java.util.Objects.requireNonNull;

import io.walpress.seek.LogReader;
import io.walpress.topics.Logs;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Writes complete segments into a folder ahead of recovery, on several threads. For one thread at a
 * time.
 */
public final class Prefetcher implements AutoCloseable {
  private static final int MAX_LANES = 4;

  /** A lane reads this much in a row, because each jump costs it a search. */
  private static final int STRIDE_BYTES = 128 << 20;

  private record Lane(ExecutorService thread, Logs logs, LogReader logReader, WalReader reader) {}

  private record Job(CompletableFuture<Path> file, AtomicBoolean wanted) {}

  private final Path folder;
  private final long budgetBytes;
  private final List<Lane> lanes = new ArrayList<>();
  private final Map<WalFileName, Job> jobs = new HashMap<>();

  /**
   * Keeps up to {@code budgetBytes} in the folder, and at least one segment, beside the one taken.
   */
  public Prefetcher(Supplier<Logs> connect, String topic, Path folder, long budgetBytes) {
    this.folder = folder;
    this.budgetBytes = budgetBytes;
    for (int i = Math.min(MAX_LANES, Runtime.getRuntime().availableProcessors()); i > 0; i--) {
      Logs logs = connect.get();
      LogReader logReader = new LogReader(logs);
      lanes.add(
          new Lane(
              Executors.newSingleThreadExecutor(),
              logs,
              logReader,
              new WalReader(logReader, topic)));
    }
  }

  /**
   * Returns the file of a complete segment, which is then the caller's, and goes on with those that
   * follow it. Null if it could not be read: the caller's own attempt will show why.
   */
  public @Nullable Path take(Segment segment) {
    Map<WalFileName, Segment> window = new LinkedHashMap<>();
    long ahead = Math.max(1, budgetBytes / segment.identity().segmentBytes());
    for (Segment next = segment; next.isComplete() && window.size() <= ahead; next = next.next()) {
      window.put(next.name(), next);
    }
    for (WalFileName name : List.copyOf(jobs.keySet())) {
      if (!window.containsKey(name)
          || requireNonNull(jobs.get(name)).file().isCompletedExceptionally()) {
        drop(requireNonNull(jobs.remove(name)));
      }
    }
    window.forEach((name, next) -> jobs.computeIfAbsent(name, unused -> start(next)));
    try {
      return requireNonNull(jobs.remove(segment.name())).file().join();
    } catch (CompletionException e) {
      // The others would each wait for the same broker, or find the same damage.
      jobs.values().forEach(Prefetcher::drop);
      jobs.clear();
      return null;
    }
  }

  private Job start(Segment segment) {
    long stride = segment.startLsn() / Math.max(STRIDE_BYTES, segment.identity().segmentBytes());
    Lane lane = lanes.get((int) (stride % lanes.size()));
    AtomicBoolean wanted = new AtomicBoolean(true);
    return new Job(
        CompletableFuture.supplyAsync(() -> write(segment, lane, wanted), lane.thread()), wanted);
  }

  private Path write(Segment segment, Lane lane, AtomicBoolean wanted) {
    if (!wanted.get()) {
      throw new CancellationException();
    }
    File file = folder.resolve(segment.name() + "." + UUID.randomUUID()).toFile();
    try (OutputStream out = Files.newOutputStream(file.toPath())) {
      segment.writeTo(lane.reader(), out);
      return file.toPath();
    } catch (IOException | RuntimeException e) {
      file.delete();
      throw new CompletionException(e);
    }
  }

  private static void drop(Job job) {
    job.wanted().set(false);
    var unused = job.file().thenAccept(file -> file.toFile().delete());
  }

  /** Stops the threads, each after the segment that it is writing. */
  @Override
  public void close() {
    jobs.values().forEach(Prefetcher::drop);
    for (Lane lane : lanes) {
      lane.thread()
          .execute(() -> {
            lane.logReader().close();
            lane.logs().close();
          });
      lane.thread().shutdown();
    }
  }
}
