package io.walpress.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/** Runs the packaged {@code bin/walpress} in processes of its own. */
final class Launcher {
  static final Path SCRIPT = Path.of("target/walpress/bin/walpress").toAbsolutePath();

  private Launcher() {}

  static ProcessBuilder command(Map<String, String> environment, Object... args) {
    ProcessBuilder builder =
        new ProcessBuilder(
            Stream.concat(Stream.of(SCRIPT), Stream.of(args)).map(Object::toString).toList());
    builder.environment().putAll(environment);
    return builder;
  }

  static Outcome run(Map<String, String> environment, Object... args) throws Exception {
    Process process = command(environment, args).start();
    byte[] out = process.getInputStream().readAllBytes();
    String err = new String(process.getErrorStream().readAllBytes(), UTF_8);
    return new Outcome(process.waitFor(), out, err);
  }
}
