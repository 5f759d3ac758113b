package io.walpress.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A process that can be killed, paused and started again, with one log for all its lives. */
final class Node {
  private static final long RUN_SECONDS = 120;

  private final String name;
  private final ProcessBuilder builder;
  private final Path log;
  private volatile Process process;

  Node(String name, ProcessBuilder builder, Path log) {
    this.name = name;
    this.log = log;
    Redirect toLog = Redirect.appendTo(log.toFile());
    this.builder = builder.redirectOutput(toLog).redirectError(toLog);
  }

  Node with(String variable, String value) {
    builder.environment().put(variable, value);
    return this;
  }

  Node start() {
    try {
      process = builder.start();
      return this;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Starts it, and returns its stdout. */
  InputStream startReading() {
    builder.redirectOutput(Redirect.PIPE);
    return start().process.getInputStream();
  }

  /** Waits for its end, and returns its exit code. */
  int awaitExit() {
    return process.onExit().orTimeout(RUN_SECONDS, TimeUnit.SECONDS).join().exitValue();
  }

  /** Runs it to a good end, and returns its log. */
  String run() {
    assertThat(start().awaitExit())
        .as(() -> name + " said, at the end of " + log + ":\n" + tail())
        .isZero();
    return log();
  }

  boolean isAlive() {
    return process.isAlive();
  }

  long pid() {
    return process.pid();
  }

  /** As {@code kill -9}. */
  void kill() {
    if (process != null) {
      process.destroyForcibly();
      awaitExit();
    }
  }

  void pause() {
    signal("STOP");
  }

  void wake() {
    signal("CONT");
  }

  private void signal(String signal) {
    new Node("kill", new ProcessBuilder("sh", "-c", "kill -" + signal + " " + pid()), log).run();
  }

  private String tail() {
    List<String> lines = log().lines().filter(line -> !line.startsWith("\t")).toList();
    return String.join("\n", lines.subList(Math.max(0, lines.size() - 10), lines.size()));
  }

  String log() {
    try {
      return Files.exists(log) ? Files.readString(log) : "";
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public String toString() {
    return name;
  }
}
