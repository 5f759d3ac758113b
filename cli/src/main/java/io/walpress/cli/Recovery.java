package io.walpress.cli;

import io.walpress.archive.Export;
import io.walpress.archive.Prefetcher;
import io.walpress.archive.Restorer;
import io.walpress.archive.Segment;
import io.walpress.archive.WalArchive;
import io.walpress.archive.WalFileName;
import io.walpress.topics.Cluster;
import io.walpress.topics.KafkaLogs;
import io.walpress.topics.Logs;
import io.walpress.topics.TopicNames;
import io.walpress.topics.UnavailableException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An archive as a recovering server in the working directory sees it. For one thread at a time. */
final class Recovery implements AutoCloseable {
  private static final Duration PAUSE = Duration.ofSeconds(1);

  /** Where PostgreSQL has a segment put, beside its own copies. */
  private static final String RECOVERY_TARGET = "RECOVERYXLOG";

  /** Something that may find Kafka out of reach. */
  interface Attempt<T> {
    T run() throws IOException;
  }

  private final KafkaLogs logs;
  private final WalArchive archive;
  private final Restorer restorer;
  private final @Nullable Duration timeout;

  Recovery(Cluster cluster, String topic, @Nullable Duration timeout) {
    this.logs =
        new KafkaLogs(
            timeout == null
                ? cluster
                : cluster.waitingAtMost(Collections.max(List.of(timeout, PAUSE))));
    this.archive = new WalArchive(logs, topic);
    this.restorer = new Restorer(archive);
    this.timeout = timeout;
  }

  Prefetcher newPrefetcher(Path folder, long budgetBytes) {
    return new Prefetcher(
        () -> new KafkaLogs(logs.cluster()), archive.topic(), folder, budgetBytes);
  }

  /** The topics that are under the archive's names now. */
  List<Optional<Logs.Topic>> topics() {
    return Stream.of(
            archive.topic(),
            TopicNames.catalog(archive.topic()),
            TopicNames.compressed(archive.topic()))
        .map(name -> Optional.ofNullable(logs.describe(name)))
        .toList();
  }

  /**
   * The file, or null if it is proven absent.
   *
   * @param complete is told if it is a complete segment
   */
  Export.@Nullable Content find(WalFileName name, Path target, @Nullable Consumer<Segment> complete)
      throws IOException {
    (archive.isBound() ? archive : archive.refreshCatalog()).checkDataDirectory(Path.of(""));
    if (!name.holdsWal()) {
      byte[] bytes = restorer.smallFile(name);
      return bytes == null ? null : out -> out.write(bytes);
    }
    Segment segment = restorer.segment(name);
    if (segment == null) {
      return null;
    }
    if (complete != null && segment.isComplete()) {
      complete.accept(segment);
    }
    Path ownCopy = target.endsWith(RECOVERY_TARGET) ? target.resolveSibling(name.text()) : null;
    return out -> segment.writeTo(archive.reader(), out, ownCopy);
  }

  /**
   * Tries until Kafka answers or the timeout has passed, and tells {@code notes} of each failure.
   */
  <T> T patiently(Attempt<T> attempt, Consumer<String> notes) throws IOException {
    for (long start = System.nanoTime(); ; LockSupport.parkNanos(PAUSE.toNanos())) {
      try {
        return attempt.run();
      } catch (UnavailableException e) {
        if (timeout != null && timeout.compareTo(PAUSE.plusNanos(System.nanoTime() - start)) < 0) {
          throw e;
        }
        notes.accept(e.getMessage() + "; trying again");
      }
    }
  }

  @Override
  public void close() {
    archive.close();
    logs.close();
  }
}
