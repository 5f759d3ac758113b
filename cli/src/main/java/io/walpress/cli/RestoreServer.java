package io.walpress.cli;

import static java.util.Objects.requireNonNullElse;

import io.walpress.archive.Export;
import io.walpress.archive.Prefetcher;
import io.walpress.archive.WalFileName;
import io.walpress.codec.WalpressException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Scanner;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * The process behind {@code libexec/restore.sh}, which answers one call of {@code restore} after
 * another and prefetches between them. It decides each call anew, so its spool saves the decoding
 * and none of the checks. Whenever it ends without an answer, the script starts a plain {@code
 * restore}.
 *
 * <pre>
 * stdin   the caller's process id, its options, NAME and PATH, each ended by a zero byte
 * stdout  lines of the caller's process id and: say TEXT | file PATH | absent | failed
 * </pre>
 */
final class RestoreServer {
  private static final Duration WATCH_INTERVAL = Duration.ofMillis(200);

  /** A standby that has gone on to streaming makes no more calls. */
  private static final Duration IDLE_UNDER_POSTGRES = Duration.ofMinutes(1);

  private static final Duration IDLE_OTHERWISE = Duration.ofSeconds(3);

  private final Streams streams;
  private final TopicOptions topic;
  private final Recovery recovery;
  private final Path spool;
  private final Path files;
  private final long prefetchBytes;

  /** What all calls must have in common with the first. */
  private @Nullable List<Object> origin;

  private volatile @Nullable ProcessHandle startupProcess;
  private volatile @Nullable ProcessHandle caller;
  private volatile long answeredNanos = System.nanoTime();

  RestoreServer(
      Streams streams, TopicOptions topic, Recovery recovery, Path spool, long prefetchBytes)
      throws IOException {
    this.streams = streams;
    this.topic = topic;
    this.recovery = recovery;
    this.spool = spool;
    this.files = Files.createTempDirectory(spool, "files-");
    this.prefetchBytes = prefetchBytes;
  }

  /** Serves until a call is not for this process, or the watch ends it. */
  void run() throws IOException {
    Runtime.getRuntime().addShutdownHook(new Thread(this::removeSpool));
    Thread watch = new Thread(this::watch, "watch");
    watch.setDaemon(true);
    watch.start();
    Scanner requests =
        new Scanner(streams.in(), Charset.forName(System.getProperty("native.encoding")))
            .useDelimiter("\0");
    try (Prefetcher prefetcher = recovery.newPrefetcher(files, prefetchBytes)) {
      for (boolean goOn = true; goOn; ) {
        long pid = Long.parseLong(requests.next());
        goOn = serve(pid, requests.next(), requests.next(), Path.of(requests.next()), prefetcher);
      }
    }
  }

  private boolean serve(long pid, String options, String name, Path target, Prefetcher prefetcher)
      throws IOException {
    ProcessHandle process = ProcessHandle.of(pid).orElseThrow();
    caller = process;
    if (origin == null) {
      startupProcess = nearestPostgres(process);
    }
    String answer;
    try {
      answer =
          recovery.patiently(
              () -> answer(options, name, target, prefetcher), line -> say(pid, line));
    } catch (WalpressException e) {
      say(pid, String.valueOf(e.getMessage()));
      answer = "failed";
    }
    answeredNanos = System.nanoTime();
    caller = null;
    if (!answer.isEmpty()) {
      streams.println(pid + " " + answer);
    }
    return !answer.isEmpty() && !answer.equals("failed");
  }

  /** The answer, or none if the options or the topics are no longer the same. */
  private String answer(String options, String name, Path target, Prefetcher prefetcher)
      throws IOException {
    List<Object> now = List.of(options, topic.cluster().clientProperties(), recovery.topics());
    origin = requireNonNullElse(origin, now);
    if (!origin.equals(now)) {
      return "";
    }
    AtomicReference<@Nullable Path> ready = new AtomicReference<>();
    Export.Content content =
        recovery.find(
            WalFileName.parse(name),
            target,
            prefetchBytes == 0 ? null : segment -> ready.set(prefetcher.take(segment)));
    if (content == null) {
      return "absent";
    }
    Path file = ready.get();
    if (file == null) {
      file = files.resolve(name);
      try (OutputStream out = Files.newOutputStream(file)) {
        content.writeTo(out);
      }
    }
    return "file " + spool.relativize(file);
  }

  private void say(long pid, String message) {
    try {
      streams.println(pid + " say " + message.replaceAll("\\R", " "));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static @Nullable ProcessHandle nearestPostgres(ProcessHandle process) {
    return Stream.iterate(
            process.parent(), Optional::isPresent, child -> child.flatMap(ProcessHandle::parent))
        .flatMap(Optional::stream)
        .filter(
            ancestor -> ancestor.info().command().orElse("").matches(".*/(postgres|postmaster)"))
        .findFirst()
        .orElse(null);
  }

  /** Ends the process when recovery has ended, its caller has gone, or nobody calls any more. */
  private void watch() {
    for (boolean needed = true; needed; ) {
      LockSupport.parkNanos(WATCH_INTERVAL.toNanos());
      ProcessHandle startup = startupProcess;
      ProcessHandle waiting = caller;
      Duration idle = startup == null ? IDLE_OTHERWISE : IDLE_UNDER_POSTGRES;
      needed =
          Files.exists(files)
              && (startup == null || isRunning(startup))
              && (waiting == null
                  ? System.nanoTime() - answeredNanos < idle.toNanos()
                  : isRunning(waiting) || !waiting.equals(caller));
    }
    Runtime.getRuntime().exit(RestoreCommand.FAILED);
  }

  /** A zombie counts as alive, but has no command. */
  private static boolean isRunning(ProcessHandle process) {
    return process.isAlive() && process.info().command().isPresent();
  }

  private void removeSpool() {
    try {
      // If these files are gone, the spool is a successor's. Renamed, it takes no new ones.
      if (Files.exists(files)) {
        Utils.delete(Files.move(spool, Path.of(spool + "." + files.getFileName())).toFile());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
