package io.walpress.ingest.postgres;

import java.util.concurrent.atomic.AtomicLong;

/** What a {@link PostgresIngester} has done, for any thread to read. */
public final class IngestProgress {
  final AtomicLong bytes = new AtomicLong();
  final AtomicLong reconnects = new AtomicLong();
  volatile long flushedLsn;
  volatile long serverLsn;
  volatile boolean connected;

  /** The WAL that it has written to Kafka. */
  public long bytes() {
    return bytes.get();
  }

  /** How often it has tried again after a failure. */
  public long reconnects() {
    return reconnects.get();
  }

  /** Kafka has acknowledged all WAL that was streamed below this. */
  public long flushedLsn() {
    return flushedLsn;
  }

  /** How far the server was ahead of {@link #flushedLsn} when it was last heard from. */
  public long lagBytes() {
    return Math.max(0, serverLsn - flushedLsn);
  }

  public boolean isConnected() {
    return connected;
  }
}
