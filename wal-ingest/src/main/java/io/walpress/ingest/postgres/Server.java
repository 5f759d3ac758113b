package io.walpress.ingest.postgres;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.walpress.archive.History;
import io.walpress.archive.Identity;
import io.walpress.codec.WalpressException;
import io.walpress.codec.wal.Lsn;
import java.io.EOFException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.util.PSQLException;

/** A physical replication session. For one thread at a time, apart from {@link #close}. */
final class Server implements AutoCloseable {
  static final String OBJECT_IN_USE = "55006";
  private static final String DUPLICATE_OBJECT = "42710";
  private static final int OLDEST_VERSION = 14;

  /**
   * The server sends a keepalive after half of its timeout, and frees the slot of an ingester that
   * has gone after all of it. pgjdbc may lose its place at a timeout of ours, which therefore ends
   * the session.
   */
  private static final Map<String, String> SESSION =
      Map.of(
          "replication",
          "true",
          "preferQueryMode",
          "simple",
          "assumeMinServerVersion",
          "9.4",
          "options",
          "-c wal_sender_timeout=10s",
          "socketTimeout",
          "20",
          "tcpNoDelay",
          "true");

  private final PostgresUrl url;
  private final PostgresUrl.Host host;
  private final Connection connection;
  private final Identity identity;
  private final int timeline;
  private final long flushedLsn;
  private final boolean standby;

  private Server(PostgresUrl url, PostgresUrl.Host host, Connection connection)
      throws SQLException {
    this.url = url;
    this.host = host;
    this.connection = connection;
    if (version() < OLDEST_VERSION) {
      throw new WalpressException(
          "%s runs PostgreSQL %d; walpress needs %d or later"
              .formatted(host, version(), OLDEST_VERSION));
    }
    // Asked first, so that a promotion in between is noticed later.
    this.standby = row("SHOW in_hot_standby").getString(1).equals("on");
    ResultSet system = row("IDENTIFY_SYSTEM");
    this.timeline = Integer.parseInt(system.getString(2));
    this.flushedLsn = Lsn.parse(system.getString(3));
    String size = row("SHOW wal_segment_size").getString(1);
    int segmentBytes =
        Integer.parseInt(size.replaceAll("\\D", "")) << (size.endsWith("GB") ? 30 : 20);
    this.identity = new Identity(Long.parseUnsignedLong(system.getString(1)), segmentBytes);
  }

  static Server connect(PostgresUrl url, PostgresUrl.Host host) throws SQLException {
    Connection connection = url.connect(host, SESSION);
    try {
      return new Server(url, host, connection);
    } catch (SQLException | RuntimeException e) {
      connection.close();
      throw e;
    }
  }

  /** Of the hosts whose role fits, the first one on the highest timeline. */
  static Server connect(PostgresUrl url) throws SQLException {
    Server best = null;
    List<String> refusals = new ArrayList<>();
    for (PostgresUrl.Host host : url.hosts()) {
      try {
        Server server = connect(url, host);
        Server spare = server;
        if (!url.accepts(server.standby)) {
          refusals.add(host + " is a " + (server.standby ? "standby" : "primary"));
        } else if (best == null || server.timeline > best.timeline) {
          spare = best;
          best = server;
        }
        if (spare != null) {
          spare.close();
        }
      } catch (SQLException e) {
        refusals.add(host + ": " + describe(e));
      }
    }
    if (best == null) {
      throw new SQLException("cannot stream from PostgreSQL at " + String.join("; ", refusals));
    }
    return best;
  }

  /** The cause in a few words, without pgjdbc's advice. */
  static String describe(SQLException failure) {
    if (failure instanceof PSQLException known && known.getServerErrorMessage() != null) {
      return String.valueOf(known.getServerErrorMessage().getMessage());
    } else if (failure.getCause() instanceof UnknownHostException) {
      return "unknown host";
    } else if (failure.getCause() instanceof EOFException) {
      return "the server closed the connection";
    } else if (failure.getCause() instanceof SocketException
        || failure.getCause() instanceof SocketTimeoutException) {
      return String.valueOf(failure.getCause().getMessage());
    }
    return String.valueOf(failure.getMessage());
  }

  Identity identity() {
    return identity;
  }

  int timeline() {
    return timeline;
  }

  /** The end of its WAL when the session began. */
  long flushedLsn() {
    return flushedLsn;
  }

  boolean isStandby() {
    return standby;
  }

  /** Whether commits may be waiting for some standby. */
  boolean hasSynchronousStandbys() throws SQLException {
    return !standby && !row("SHOW synchronous_standby_names").getString(1).isBlank();
  }

  boolean mayBeEncrypted() throws SQLException {
    return row("SHOW ssl").getString(1).equals("on");
  }

  /** Whether it has moved to another timeline, asked in a second session. */
  boolean hasNewTimeline() throws SQLException {
    try (Server now = connect(url, host)) {
      return now.timeline != timeline;
    }
  }

  History history() throws SQLException {
    return timeline == 1
        ? History.none(timeline)
        : History.parse(
            timeline, new String(row("TIMELINE_HISTORY " + timeline).getBytes(2), ISO_8859_1));
  }

  /** Creates the slot, which keeps WAL from now on. False if it exists. */
  boolean createSlot(String slot) throws SQLException {
    if (version() > OLDEST_VERSION
        && row("READ_REPLICATION_SLOT " + quote(slot)).getString(1) != null) {
      return false;
    }
    try {
      row("CREATE_REPLICATION_SLOT " + quote(slot) + " PHYSICAL RESERVE_WAL");
      return true;
    } catch (SQLException e) {
      if (DUPLICATE_OBJECT.equals(e.getSQLState())) {
        return false;
      }
      throw e;
    }
  }

  void dropSlot(String slot) throws SQLException {
    connection.createStatement().execute("DROP_REPLICATION_SLOT " + quote(slot) + " WAIT");
  }

  /** From where the slot keeps WAL, or null if it keeps none or the server does not tell. */
  @Nullable Long restartLsn(String slot) throws SQLException {
    String lsn;
    if (version() > OLDEST_VERSION) {
      lsn = row("READ_REPLICATION_SLOT " + quote(slot)).getString(2);
    } else {
      try (Connection sql = url.connect(host, Map.of());
          PreparedStatement query =
              sql.prepareStatement(
                  "SELECT restart_lsn FROM pg_replication_slots WHERE slot_name = ?")) {
        query.setString(1, slot);
        ResultSet result = query.executeQuery();
        lsn = result.next() ? result.getString(1) : null;
      } catch (SQLException notAllowed) {
        // pg_hba.conf need not let a replication user into any database.
        lsn = null;
      }
    }
    return lsn == null ? null : Lsn.parse(lsn);
  }

  /** After this the session serves only the stream. */
  WalStream stream(String slot, int fromTimeline, long lsn) throws SQLException {
    String command =
        "START_REPLICATION SLOT %s PHYSICAL %s TIMELINE %d"
            .formatted(quote(slot), Lsn.format(lsn), fromTimeline);
    return new WalStream(
        connection.unwrap(PGConnection.class).getCopyAPI().copyDual(command), lsn, flushedLsn);
  }

  private static String quote(String slot) {
    return '"' + slot.replace("\"", "\"\"") + '"';
  }

  private int version() throws SQLException {
    return connection.getMetaData().getDatabaseMajorVersion();
  }

  /** The command's one row, which lives as long as the session. */
  private ResultSet row(String command) throws SQLException {
    ResultSet result = connection.createStatement().executeQuery(command);
    result.next();
    return result;
  }

  @Override
  public void close() {
    try {
      connection.abort(Runnable::run);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public String toString() {
    return host.toString();
  }
}
