package io.walpress.cluster;

import io.walpress.codec.WalpressException;
import io.walpress.embedded.Loopback;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.common.utils.Utils;

/**
 * The processes of one test, and the folder under target with their files. Threads may share it.
 */
final class Processes implements AutoCloseable {
  static final Path ROOT = Path.of("..").toAbsolutePath().normalize();
  static final Path JDK = Path.of(System.getProperty("java.home"));
  static final Path DISTRIBUTION = ROOT.resolve("cli/target/walpress");
  static final Path JOB_JAR = ROOT.resolve("pipeline/target/walpress-job.jar");

  /** Many short-lived JVMs share a few cores, so each starts as cheaply as it can. */
  private static final List<String> SMALL_JVM =
      List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xms128m", "-Xmx768m");

  /** Below the ports that clients are given, so that none takes a dead server's. */
  private static final AtomicInteger NEXT_PORT =
      new AtomicInteger(ThreadLocalRandom.current().nextInt(20_000, 30_000));

  private final Path dir;
  private final List<Node> nodes = new CopyOnWriteArrayList<>();

  Processes(String name) throws IOException {
    dir = Path.of("target", "runs", name).toAbsolutePath();
    Utils.delete(dir.toFile());
    Files.createDirectories(dir.resolve("tmp"));
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
  }

  static int freePort() {
    for (int attempt = 0; ; attempt++) {
      try {
        return Loopback.checkFree(NEXT_PORT.incrementAndGet());
      } catch (WalpressException taken) {
        if (attempt == 100) {
          throw taken;
        }
      }
    }
  }

  Path dir() {
    return dir;
  }

  Path write(String name, String text) {
    try {
      Path file = dir.resolve(name);
      Files.createDirectories(file.getParent());
      return Files.writeString(file, text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A process that is yet to be started. */
  Node node(String name, List<String> command) {
    Node node =
        new Node(
            name, new ProcessBuilder(command).directory(dir.toFile()), dir.resolve(name + ".log"));
    nodes.add(node);
    return node;
  }

  /** A server's JVM. The words are its further options, its main class and the arguments. */
  Node java(String name, Path jdk, String classPath, List<String> words) {
    List<String> command =
        new ArrayList<>(List.of(jdk.resolve("bin/java").toString(), "-cp", classPath));
    command.addAll(SMALL_JVM);
    command.add("-Djava.io.tmpdir=" + dir.resolve("tmp"));
    command.add(
        "-Dlog4j.configurationFile=" + Processes.class.getResource("/servers.log4j2.properties"));
    command.addAll(words);
    return node(name, command);
  }

  /** The command of the built distribution. */
  Node walpress(String name, List<String> arguments) {
    List<String> command = new ArrayList<>(arguments);
    command.add(0, DISTRIBUTION.resolve("bin/walpress").toString());
    return node(name, command)
        .with("JAVA_HOME", JDK.toString())
        .with("WALPRESS_JAVA_OPTS", String.join(" ", SMALL_JVM));
  }

  /** All that the processes have logged. */
  String logs() {
    return String.join("", nodes.stream().distinct().map(Node::log).toList());
  }

  @Override
  public void close() {
    nodes.forEach(Node::kill);
  }
}
