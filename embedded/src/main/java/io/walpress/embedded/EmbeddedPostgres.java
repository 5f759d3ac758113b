package io.walpress.embedded;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import io.walpress.codec.WalpressException;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A real PostgreSQL cluster in a {@link PostgresSandbox}, on loopback. Threads may share it. */
public final class EmbeddedPostgres implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final Duration POLL = Duration.ofMillis(30);

  /** What a base backup leaves out: these files, and what is in these folders. */
  private static final Pattern NOT_BACKED_UP =
      Pattern.compile("postmaster\\..*|.*\\.signal|(pg_wal|pg_replslot|pg_stat_tmp)/.*");

  private final PostgresSandbox sandbox;
  private final Path data;
  private final int port = Loopback.freePort();
  private volatile @Nullable Process postmaster;

  EmbeddedPostgres(PostgresSandbox sandbox, Path data) {
    this.sandbox = sandbox;
    this.data = data;
  }

  public Path data() {
    return data;
  }

  public Path walFolder() {
    return data.resolve("pg_wal");
  }

  public int port() {
    return port;
  }

  /** As for psql, without the password. */
  public String url() {
    return "postgresql://postgres@" + Loopback.HOST + ":" + port + "/postgres";
  }

  public String password() {
    return sandbox.password();
  }

  /** Adds a setting, which holds from the next start or reload. */
  public EmbeddedPostgres set(String name, Object value) throws IOException {
    String quoted = value.toString().replace("\\", "\\\\").replace("'", "''");
    Files.writeString(
        data.resolve("postgresql.conf"), name + " = '" + quoted + "'\n", StandardOpenOption.APPEND);
    return this;
  }

  /** Makes the next start an archive recovery, which ends in a promotion. */
  public EmbeddedPostgres recoverWith(String restoreCommand) throws IOException {
    Files.createFile(data.resolve("recovery.signal"));
    return set("restore_command", restoreCommand).set("recovery_target_action", "promote");
  }

  /** Makes the next start that of a standby. */
  public EmbeddedPostgres asStandby() throws IOException {
    Files.createFile(data.resolve("standby.signal"));
    return set("wal_retrieve_retry_interval", "100ms");
  }

  /** Starts the server without waiting for it. */
  public EmbeddedPostgres launch() throws IOException {
    postmaster = sandbox.launch(logFile(), "postgres", "-D", data.toString(), "-p", "" + port);
    return this;
  }

  /** Starts the server, and waits until it is a primary, or a standby that takes queries. */
  public EmbeddedPostgres start() throws IOException {
    boolean standby = Files.exists(data.resolve("standby.signal"));
    return launch().awaitTrue(standby ? "SELECT true" : "SELECT NOT pg_is_in_recovery()");
  }

  public boolean isRunning() {
    Process process = postmaster;
    return process != null && process.isAlive();
  }

  /** Repeats a query until it gives true. It fails if the server ends first. */
  public EmbeddedPostgres awaitTrue(String sql) throws IOException {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    String last = "it gave false";
    while (isRunning() && System.nanoTime() - deadline < 0) {
      try {
        if (query(sql).equals("t")) {
          return this;
        }
      } catch (SQLException notYet) {
        last = notYet.toString();
      }
      LockSupport.parkNanos(POLL.toNanos());
    }
    throw failure(isRunning() ? "gave up on " + sql + " (" + last + ")" : "PostgreSQL ended");
  }

  public Connection connect() throws SQLException {
    return DriverManager.getConnection(
        "jdbc:postgresql://" + Loopback.HOST + ":" + port + "/postgres", "postgres", password());
  }

  /** Runs SQL in a session of its own, and returns the first value of its last result, or "". */
  public String query(String sql) throws SQLException {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      String value = "";
      for (boolean rows = statement.execute(sql);
          rows || statement.getUpdateCount() >= 0;
          rows = statement.getMoreResults()) {
        if (rows) {
          ResultSet result = statement.getResultSet();
          value = result.next() ? requireNonNullElse(result.getString(1), "") : "";
        }
      }
      return value;
    }
  }

  public void promote() throws SQLException {
    query("SELECT pg_promote()");
  }

  /** Takes a base backup without WAL, as a cluster that is not started. */
  public EmbeddedPostgres backUp() throws IOException, SQLException {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      boolean old = connection.getMetaData().getDatabaseMajorVersion() < 15;
      statement.execute(
          old
              ? "SELECT pg_start_backup('base', true, false)"
              : "SELECT pg_backup_start('base', true)");
      EmbeddedPostgres backup = copy(NOT_BACKED_UP.asMatchPredicate());
      ResultSet stop =
          statement.executeQuery(
              "SELECT labelfile FROM "
                  + (old ? "pg_stop_backup(false, false)" : "pg_backup_stop(false)"));
      stop.next();
      Files.writeString(backup.data.resolve("backup_label"), stop.getString(1));
      return backup;
    }
  }

  /** A copy of this cluster, which is not running. */
  public EmbeddedPostgres copy() throws IOException {
    return copy(name -> false);
  }

  private EmbeddedPostgres copy(Predicate<String> leftOut) throws IOException {
    EmbeddedPostgres copy = sandbox.newServer();
    copyTree(data, copy.data, leftOut);
    return copy;
  }

  private void copyTree(Path from, Path to, Predicate<String> leftOut) throws IOException {
    if (leftOut.test(data.relativize(from).toString())) {
      return;
    }
    try {
      Files.copy(from, to, StandardCopyOption.COPY_ATTRIBUTES);
    } catch (NoSuchFileException dropped) {
      // A running server removes files, and its WAL says so.
      return;
    }
    if (Files.isDirectory(from)) {
      try (DirectoryStream<Path> children = Files.newDirectoryStream(from)) {
        for (Path child : children) {
          copyTree(child, to.resolve(child.getFileName()), leftOut);
        }
      }
    }
  }

  /** A fast shutdown, with its checkpoint. */
  public void stop() {
    signal("INT");
  }

  /** Sends SIGKILL to all of the server's processes. */
  public void kill() {
    Process process = postmaster;
    if (process != null) {
      List<ProcessHandle> children = process.children().toList();
      process.destroyForcibly();
      children.forEach(ProcessHandle::destroyForcibly);
      process.onExit().join();
      // An orphan may stay a zombie, which has no command and holds no shared memory.
      while (children.stream().anyMatch(child -> child.info().command().isPresent())) {
        LockSupport.parkNanos(POLL.toNanos());
      }
    }
  }

  /** An immediate shutdown, which unlike {@link #kill} gives back the shared memory. */
  @Override
  public void close() {
    signal("QUIT");
  }

  private void signal(String name) {
    Process process = postmaster;
    if (process == null || !process.isAlive()) {
      return;
    }
    try {
      new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()).start();
    } catch (IOException e) {
      kill();
    }
    process.onExit().join();
  }

  /** All that the server has logged. */
  public String log() throws IOException {
    return Files.readString(logFile(), ISO_8859_1);
  }

  Path logFile() {
    return Path.of(data + ".log");
  }

  WalpressException failure(String what) throws IOException {
    List<String> lines = log().lines().toList();
    return new WalpressException(
        what
            + ": "
            + String.join("\n", lines.subList(Math.max(0, lines.size() - 8), lines.size())));
  }
}
