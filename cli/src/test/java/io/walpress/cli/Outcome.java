package io.walpress.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.Map;
import java.util.function.ToIntFunction;

/** What came of a command line that ran in this process. */
@SuppressWarnings("ArrayRecordComponent")
record Outcome(int exitCode, byte[] bytes, String err) {
  /** Runs walpress with these arguments, each as its {@code toString}. */
  static Outcome run(Object... args) {
    return pipe(new byte[0], args);
  }

  /** The same, with that on stdin. */
  static Outcome pipe(byte[] stdin, Object... args) {
    return in(Map.of(), stdin, args);
  }

  /** The same, in that environment. */
  static Outcome in(Map<String, String> environment, byte[] stdin, Object... args) {
    String[] words = Arrays.stream(args).map(Object::toString).toArray(String[]::new);
    return of(stdin, environment, "", streams -> Walpress.run(streams, words));
  }

  static Outcome of(
      byte[] stdin, Map<String, String> environment, String terminals, ToIntFunction<Streams> run) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    StringWriter err = new StringWriter();
    int exitCode =
        run.applyAsInt(
            new Streams(
                new ByteArrayInputStream(stdin),
                out,
                new PrintWriter(err, true),
                environment,
                terminals));
    return new Outcome(exitCode, out.toByteArray(), err.toString());
  }

  String out() {
    return new String(bytes, UTF_8);
  }
}
