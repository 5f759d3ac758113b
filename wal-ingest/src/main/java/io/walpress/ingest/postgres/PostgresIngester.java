package io.walpress.ingest.postgres;

import static java.util.Objects.requireNonNullElse;

import io.walpress.archive.ArchiveCatalog;
import io.walpress.archive.History;
import io.walpress.archive.Lineage;
import io.walpress.archive.LsnRange;
import io.walpress.archive.WalArchive;
import io.walpress.codec.WalpressException;
import io.walpress.codec.wal.Lsn;
import io.walpress.codec.wal.WalAddress;
import io.walpress.ingest.WalWriter;
import io.walpress.topics.Cluster;
import io.walpress.topics.TopicNames;
import io.walpress.topics.UnavailableException;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/**
 * Streams a cluster's WAL into a topic until it is closed. Once it has reached the server and Kafka
 * it outlasts the failures of both, and follows promotions. It stops only where going on would
 * leave a gap or a wrong byte. One thread runs it, and any may close it.
 */
public final class PostgresIngester implements AutoCloseable {
  private static final Duration FIRST_BACKOFF = Duration.ofMillis(200);
  private static final Duration MAX_BACKOFF = Duration.ofSeconds(5);
  private static final int MAX_SLOT_LENGTH = 63;
  private static final String WAL_REMOVED = "58P01";
  private static final String SLOT_INVALIDATED = "55000";

  /**
   * What to stream, and how.
   *
   * @param synchronous never let WAL gather, even if the server has no synchronous standby now
   * @param skipGap at the start, go on without WAL that the server no longer has
   */
  public record Options(String topic, String slot, boolean synchronous, boolean skipGap) {
    public Options {
      TopicNames.checkRaw(topic);
      if (!slot.matches("[a-z0-9_]{1," + MAX_SLOT_LENGTH + "}")) {
        throw new WalpressException(
            "'" + slot + "' is no slot name: use 1 to 63 lower-case letters, digits and '_'");
      }
    }

    /** The defaults, with a slot that is named after the topic. */
    public static Options of(String topic) {
      String slot = "walpress_" + topic.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "_");
      return new Options(
          topic, slot.substring(0, Math.min(slot.length(), MAX_SLOT_LENGTH)), false, false);
    }
  }

  private final Cluster cluster;
  private final PostgresUrl url;
  private final Options options;
  private final Consumer<String> notes;
  private final IngestProgress progress = new IngestProgress();
  private final Resumption resumption = new Resumption();
  private final CountDownLatch closed = new CountDownLatch(1);
  private volatile @Nullable Server session;
  private @Nullable WalWriter writer;

  private boolean established;
  private boolean maySkip;
  private boolean createdSlot;
  private Duration backoff = FIRST_BACKOFF;

  /** How many attempts in a row have been refused the WAL that they asked for. */
  private int refusals;

  /** Tells {@code notes} of each connection and each failure that it outlasts. */
  public PostgresIngester(
      Cluster cluster, PostgresUrl url, Options options, Consumer<String> notes) {
    this.cluster = cluster;
    this.url = url;
    this.options = options;
    this.notes = notes;
    this.maySkip = options.skipGap();
  }

  public IngestProgress progress() {
    return progress;
  }

  /** Runs it on a thread of its own. */
  public Future<?> start() {
    FutureTask<Boolean> task =
        new FutureTask<>(() -> {
          run();
          return true;
        });
    new Thread(task, "ingest-" + options.topic()).start();
    return task;
  }

  /** Returns once it is closed. */
  public void run() throws IOException {
    try {
      while (closed.getCount() > 0) {
        try {
          attempt();
        } catch (SQLException e) {
          retryAfter(e, Server.describe(e));
        } catch (WalpressException e) {
          if (!(e instanceof UnavailableException || e.getCause() instanceof KafkaException)) {
            throw e;
          }
          closeWriter();
          retryAfter(e, e.getMessage() + slotLag());
        }
      }
    } catch (WalpressException e) {
      dropUnusedSlot(e);
      throw e;
    } finally {
      closeWriter();
    }
  }

  /** While Kafka is away the server's disk fills, so the lag is kept up to date. */
  private String slotLag() {
    if (!established) {
      return "";
    }
    try (Server server = Server.connect(url)) {
      progress.serverLsn = server.flushedLsn();
      return "; the slot keeps " + (progress.lagBytes() >> 20) + " MiB";
    } catch (SQLException e) {
      return "";
    }
  }

  /** A slot that nothing will stream from would fill the server's disk. */
  private void dropUnusedSlot(WalpressException failure) {
    if (createdSlot) {
      try (Server server = Server.connect(url)) {
        server.dropSlot(options.slot());
        notes.accept("dropped slot " + options.slot() + " again");
      } catch (SQLException e) {
        failure.addSuppressed(e);
      }
    }
  }

  private void retryAfter(Exception failure, String cause) {
    if (closed.getCount() == 0) {
      return;
    }
    if (!established) {
      throw new WalpressException(cause, failure);
    }
    notes.accept(cause + "; trying again in " + backoff.toMillis() + " ms");
    try {
      if (!closed.await(backoff.toMillis(), TimeUnit.MILLISECONDS)) {
        progress.reconnects.incrementAndGet();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      close();
    }
    backoff = Collections.min(List.of(backoff.multipliedBy(2), MAX_BACKOFF));
  }

  private void attempt() throws SQLException, IOException {
    if (writer == null) {
      // A wrong URL is found first, so that it leaves no topics behind.
      if (!established) {
        Server.connect(url).close();
      }
      writer = WalWriter.open(cluster, options.topic());
    }
    // Before the session begins, so that the archive has nothing that the server had not.
    writer.archive().refresh();
    writer.forget();
    try (Server server = Server.connect(url)) {
      session = server;
      if (closed.getCount() > 0) {
        stream(server, writer);
      }
    } catch (SQLException e) {
      established |= Server.OBJECT_IN_USE.equals(e.getSQLState());
      boolean refused =
          WAL_REMOVED.equals(e.getSQLState())
              || (SLOT_INVALIDATED.equals(e.getSQLState())
                  && Server.describe(e).contains(options.slot()));
      if (!refused) {
        throw e;
      }
      // A standby that is being promoted refuses WAL once, which it has under another name.
      if (!resumption.giveUpGap() && ++refusals > 1) {
        handleLostWal(writer.archive(), e);
      }
    } finally {
      progress.connected = false;
    }
  }

  private void stream(Server server, WalWriter to) throws SQLException, IOException {
    WalArchive archive = to.archive();
    archive.bind(server.identity(), "the server at " + server);
    History history = server.history();
    Lineage lineage = archive.lineage(history);
    if (!server.isStandby() && lineage.endLsn() > server.flushedLsn()) {
      throw new WalpressException(
          "%s has timeline %d up to %s, but the server at %s is back at %s; it has lost WAL or is an old copy, and needs a new timeline or a new topic"
              .formatted(
                  archive.topic(),
                  history.timeline(),
                  Lsn.format(lineage.endLsn()),
                  server,
                  Lsn.format(server.flushedLsn())));
    }
    if (server.createSlot(options.slot())) {
      createdSlot = true;
      notes.accept(
          "created slot "
              + options.slot()
              + " on "
              + server
              + "; it keeps WAL until it is dropped");
    }
    WalAddress start =
        resumption.start(server, slotLsn(server), lineage, archive.entries().skips());
    int timeline = start.timeline();
    // Only now, so that recovery does not learn of a timeline before it can get there.
    history.withAncestors().stream()
        .filter(older -> older.timeline() == timeline && !older.ancestors().isEmpty())
        .forEach(archive::putHistory);

    boolean synchronous = options.synchronous() || server.hasSynchronousStandbys();
    LsnRange range = new LsnRange(start.lsn(), history.leaves(timeline));
    long newLsn = Math.min(lineage.endLsn() + 1, server.flushedLsn());
    progress.flushedLsn = start.lsn();
    new Pump(server, to, options.slot(), progress, synchronous)
        .run(
            timeline,
            range,
            lsn -> {
              if (!progress.connected) {
                notes.accept(
                    "streaming timeline %d from %s at %s%s"
                        .formatted(
                            timeline,
                            server,
                            Lsn.format(range.start()),
                            synchronous ? ", synchronously" : ""));
              }
              progress.connected = true;
              established = true;
              if (lsn >= newLsn) {
                maySkip = false;
                createdSlot = false;
                refusals = 0;
                backoff = FIRST_BACKOFF;
              }
              if (lsn == range.end()) {
                resumption.finishedTimelineAt(lsn);
              }
            });
  }

  private long slotLsn(Server server) throws SQLException {
    return requireNonNullElse(server.restartLsn(options.slot()), server.flushedLsn());
  }

  private void handleLostWal(WalArchive archive, SQLException refusal) throws SQLException {
    refusals = 0;
    try (Server server = Server.connect(url)) {
      if (!maySkip) {
        throw new WalpressException(
            "slot %s on %s %s, and %s lacks WAL that the server no longer gives (%s); store it with 'walpress ingest wal' if you have it elsewhere, then start with --skip-gap and take a new base backup"
                .formatted(
                    options.slot(),
                    server,
                    createdSlot ? "was missing" : "is lost or invalidated",
                    archive.topic(),
                    Server.describe(refusal)),
            refusal);
      }
      if (!createdSlot) {
        // With a new slot the server may still give all that is needed.
        server.dropSlot(options.slot());
        return;
      }
      Lineage lineage = archive.lineage(server.history());
      LsnRange gap =
          new LsnRange(lineage.resumeLsn(), server.identity().segmentStart(slotLsn(server)));
      if (gap.isEmpty()) {
        throw refusal;
      }
      archive.entries().record(new ArchiveCatalog.Skip(server.timeline(), gap));
      notes.accept(
          "skipping the WAL from "
              + gap
              + "; no recovery can cross this gap, so take a new base backup");
    }
  }

  private void closeWriter() {
    if (writer != null) {
      writer.close();
      writer = null;
    }
  }

  /** Makes {@link #run} return, after it has stored what it has received. */
  @Override
  public void close() {
    closed.countDown();
    Server server = session;
    if (server != null) {
      server.close();
    }
  }
}
