package io.walpress.embedded;

import static java.util.Objects.requireNonNull;

import io.walpress.codec.WalpressException;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.kafka.common.utils.Utils;
import org.tukaani.xz.XZInputStream;

/**
 * A temporary folder that holds PostgreSQL's programs and the clusters made with them. Closing it
 * kills those and removes the folder. Threads may share it.
 */
public final class PostgresSandbox implements AutoCloseable {
  private static final String NOBODY = "65534";

  /**
   * PostgreSQL refuses to run as root. This runs it as nobody, who keeps root's access to files so
   * that a restore_command can start programs from root's home.
   */
  private static final List<String> AS_NOBODY =
      List.of(
          "setpriv",
          "--reuid=" + NOBODY,
          "--regid=" + NOBODY,
          "--clear-groups",
          "--securebits=+no_setuid_fixup",
          "--inh-caps=+dac_override",
          "--ambient-caps=+dac_override");

  private final Path folder;
  private final Path programs;
  private final boolean root;
  private final String password = UUID.randomUUID().toString();
  private final List<EmbeddedPostgres> servers = new ArrayList<>();
  private boolean closed;

  private PostgresSandbox(Path folder, Path programs) throws IOException {
    this.folder = folder;
    this.programs = programs;
    this.root = Files.getAttribute(folder, "unix:uid").equals(0);
    Files.writeString(folder.resolve("password"), password);
  }

  /** With the version that is on the class path, in a new folder within {@code parent}. */
  public static PostgresSandbox bundled(Path parent) throws IOException {
    return unpacked(parent, PostgresSandbox.class.getClassLoader());
  }

  /** With the version in one of zonky's embedded-postgres-binaries jars. */
  public static PostgresSandbox ofJar(Path parent, Path jar) throws IOException {
    try (URLClassLoader loader = new URLClassLoader(new URL[] {jar.toUri().toURL()}, null)) {
      return unpacked(parent, loader);
    }
  }

  /** With an installed PostgreSQL, whose initdb and postgres are in {@code programs}. */
  public static PostgresSandbox installed(Path parent, Path programs) throws IOException {
    return new PostgresSandbox(Files.createTempDirectory(parent, "postgres-"), programs);
  }

  private static PostgresSandbox unpacked(Path parent, ClassLoader loader) throws IOException {
    String platform =
        (System.getProperty("os.name").startsWith("Mac") ? "darwin-" : "linux-")
            + (System.getProperty("os.arch").equals("aarch64") ? "arm_64" : "x86_64");
    try (InputStream packed = loader.getResourceAsStream("postgres-" + platform + ".txz")) {
      if (packed == null) {
        throw new WalpressException(
            "this build has no PostgreSQL for " + platform + "; build walpress on this machine");
      }
      Path folder = Files.createTempDirectory(parent, "postgres-");
      unpack(packed, folder);
      return new PostgresSandbox(folder, folder.resolve("bin"));
    }
  }

  private static void unpack(InputStream packed, Path folder) throws IOException {
    try (TarArchiveInputStream tar =
        new TarArchiveInputStream(new XZInputStream(new BufferedInputStream(packed)))) {
      for (TarArchiveEntry entry; (entry = tar.getNextEntry()) != null; ) {
        Path path = entry.resolveIn(folder);
        Files.createDirectories(requireNonNull(path.getParent()));
        if (entry.isSymbolicLink()) {
          Files.createSymbolicLink(path, Path.of(entry.getLinkName()));
        } else if (!entry.isDirectory()) {
          Files.copy(tar, path);
          Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwxr-xr-x"));
        }
      }
    }
  }

  /** Makes a new cluster, which is not started. */
  public EmbeddedPostgres create(int segmentMebibytes) throws IOException {
    EmbeddedPostgres server = newServer();
    Process initdb =
        launch(
            server.logFile(),
            "initdb",
            "--pgdata=" + server.data(),
            "--username=postgres",
            "--auth=scram-sha-256",
            "--pwfile=" + folder.resolve("password"),
            "--locale=C",
            "--encoding=UTF8",
            "--wal-segsize=" + segmentMebibytes,
            "--no-sync");
    if (initdb.onExit().join().exitValue() != 0) {
      throw server.failure("initdb failed");
    }
    return server
        .set("listen_addresses", Loopback.HOST)
        .set("unix_socket_directories", "")
        .set("fsync", "off");
  }

  /** The password of the user postgres in every cluster here. */
  public String password() {
    return password;
  }

  synchronized EmbeddedPostgres newServer() {
    EmbeddedPostgres server = new EmbeddedPostgres(this, folder.resolve("data" + servers.size()));
    servers.add(server);
    return server;
  }

  synchronized Process launch(Path log, String program, String... arguments) throws IOException {
    if (closed) {
      throw new WalpressException("PostgreSQL has been shut down");
    }
    List<String> command = new ArrayList<>(root ? AS_NOBODY : List.of());
    command.add(programs.resolve(program).toString());
    command.addAll(List.of(arguments));
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    // The caller's settings are meant for other servers.
    builder.environment().keySet().removeIf(name -> name.matches("PG.*|WALPRESS_.*"));
    return builder
        .redirectErrorStream(true)
        .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()))
        .start();
  }

  @Override
  public synchronized void close() throws IOException {
    closed = true;
    servers.forEach(EmbeddedPostgres::close);
    Utils.delete(folder.toFile());
  }
}
