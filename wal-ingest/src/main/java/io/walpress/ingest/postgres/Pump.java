package io.walpress.ingest.postgres;

import io.walpress.archive.ArchiveCatalog;
import io.walpress.archive.LsnRange;
import io.walpress.codec.Bytes;
import io.walpress.ingest.WalWriter;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Moves one timeline's WAL from a stream to Kafka, a batch at a time, and confirms each batch once
 * Kafka has acknowledged it. What arrives meanwhile is the next batch.
 */
final class Pump {
  /**
   * Where no commit is waiting, WAL gathers for this long: a write for each would slow the server.
   */
  private static final Duration LINGER = Duration.ofMillis(100);

  private static final Duration REPORT_INTERVAL = Duration.ofSeconds(10);

  /** A server that has just sent WAL sends no keepalive, so one without WAL shows a pause. */
  private static final Duration TIMELINE_CHECK_INTERVAL = Duration.ofSeconds(4);

  private final Server server;
  private final WalWriter writer;
  private final String slot;
  private final IngestProgress progress;
  private final boolean synchronous;
  private final Bytes batch = new Bytes();
  private long reportedTime;

  Pump(Server server, WalWriter writer, String slot, IngestProgress progress, boolean synchronous) {
    this.server = server;
    this.writer = writer;
    this.slot = slot;
    this.progress = progress;
    this.synchronous = synchronous;
  }

  /**
   * Runs until the timeline ends, or the server has a newer one.
   *
   * @param confirmed is told of each LSN that the server is told of
   */
  void run(int timeline, LsnRange range, LongConsumer confirmed) throws SQLException, IOException {
    boolean encrypted = server.mayBeEncrypted();
    WalStream stream = server.stream(slot, timeline, range.start());
    long heardTime = System.currentTimeMillis();
    for (long lsn = range.start(); lsn < range.end(); ) {
      SQLException broken = receive(stream, encrypted);
      progress.serverLsn = stream.serverLsn();
      int length = (int) Math.min(batch.size(), range.end() - lsn);
      if (length > 0) {
        // Even from a stream that broke: it may be the last that a dying server sent.
        progress.bytes.addAndGet(writer.store(timeline, lsn, batch.array(), length));
        lsn += length;
        progress.flushedLsn = lsn;
        heardTime = System.currentTimeMillis();
      }
      if (broken != null) {
        throw broken;
      }
      stream.confirm(lsn);
      progress.flushedLsn = lsn;
      confirmed.accept(lsn);
      long now = System.currentTimeMillis();
      if (Math.abs(now - reportedTime) >= REPORT_INTERVAL.toMillis()) {
        writer
            .archive()
            .entries()
            .record(new ArchiveCatalog.SlotReport(slot, timeline, lsn, stream.serverLsn(), now));
        reportedTime = now;
      }
      // pgjdbc passes over the message with which a standby ends a timeline.
      if (server.isStandby() && now - heardTime >= TIMELINE_CHECK_INTERVAL.toMillis()) {
        if (server.hasNewTimeline()) {
          return;
        }
        heardTime = now;
      }
    }
  }

  /** Waits for a message, and takes what has come behind it. Returns what broke the stream. */
  private @Nullable SQLException receive(WalStream stream, boolean encrypted) {
    batch.clear();
    try {
      stream.read(batch, true);
      boolean more = batch.size() > 0;
      if (more && !synchronous && stream.serverLsn() - progress.flushedLsn < writer.batchBytes()) {
        LockSupport.parkNanos(LINGER.toNanos());
      }
      while (more && batch.size() + WalWriter.RUN_BYTES < writer.batchBytes()) {
        more = (synchronous && !encrypted) ? stream.read(batch, false) : stream.readSent(batch);
      }
      return null;
    } catch (SQLException e) {
      return e;
    }
  }
}
