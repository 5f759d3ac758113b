package io.walpress.ingest.postgres;

import io.walpress.codec.Bytes;
import io.walpress.codec.wal.Lsn;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import org.postgresql.copy.CopyDual;

/**
 * The messages of a running START_REPLICATION. For one thread at a time.
 *
 * <pre>
 * from the server  'w' start LSN, server's LSN, time, WAL
 *                  'k' server's LSN, time, whether to reply
 * to the server    'r' written LSN, flushed LSN, applied LSN, time, whether to reply
 * </pre>
 */
final class WalStream {
  private static final Instant POSTGRES_EPOCH = Instant.parse("2000-01-01T00:00:00Z");
  private static final int REPLY_BYTES = 34;

  private final CopyDual copy;
  private long nextLsn;
  private long serverLsn;
  private long confirmedLsn;
  private boolean awaitsKeepalive;

  WalStream(CopyDual copy, long startLsn, long serverLsn) {
    this.copy = copy;
    this.nextLsn = startLsn;
    this.confirmedLsn = startLsn;
    this.serverLsn = serverLsn;
  }

  /** The end of the server's WAL, as it last said. */
  long serverLsn() {
    return serverLsn;
  }

  /**
   * Takes the next of the messages that the server has sent by now, which a keepalive that we ask
   * for marks the end of. False at that end. It costs a round trip, but a look at the socket would
   * not see through TLS.
   */
  boolean readSent(Bytes wal) throws SQLException {
    if (!awaitsKeepalive) {
      awaitsKeepalive = true;
      reply(true);
    }
    return read(wal, true) && awaitsKeepalive;
  }

  /** Takes one message and appends its WAL, if it has any. False if there was none. */
  boolean read(Bytes wal, boolean wait) throws SQLException {
    byte[] bytes = copy.readFromCopy(wait);
    if (bytes == null) {
      if (!copy.isActive()) {
        throw new SQLException("the server ended the stream");
      }
      return false;
    }
    ByteBuffer message = ByteBuffer.wrap(bytes);
    byte type = message.get();
    if (type == 'w' && message.getLong() != nextLsn) {
      throw new SQLException("the server did not go on at " + Lsn.format(nextLsn));
    }
    serverLsn = Math.max(serverLsn, message.getLong());
    message.getLong();
    if (type == 'w') {
      wal.put(bytes, message.position(), message.remaining());
      nextLsn += message.remaining();
    } else {
      awaitsKeepalive = false;
    }
    return true;
  }

  /**
   * Lets the server drop the WAL below that LSN, and release the commits that wait for it. It
   * counts as applied too, or remote_apply would wait for ever.
   */
  void confirm(long lsn) throws SQLException {
    confirmedLsn = lsn;
    reply(false);
  }

  private void reply(boolean askForKeepalive) throws SQLException {
    Duration time = Duration.between(POSTGRES_EPOCH, Instant.now());
    ByteBuffer reply = ByteBuffer.allocate(REPLY_BYTES).put((byte) 'r');
    reply.putLong(confirmedLsn).putLong(confirmedLsn).putLong(confirmedLsn);
    reply.putLong(TimeUnit.MICROSECONDS.convert(time)).put((byte) (askForKeepalive ? 1 : 0));
    copy.writeToCopy(reply.array(), 0, REPLY_BYTES);
    copy.flushCopy();
  }
}
