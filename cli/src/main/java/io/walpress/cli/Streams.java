package io.walpress.cli;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.Map;

/**
 * What a command has of its process. A command that declares a constructor with this one parameter
 * is given it.
 *
 * @param out for data; unbuffered, and unlike {@code System.out} it reports failures
 * @param err for progress and messages; flushed at each line
 * @param terminals the numbers of the streams that are terminals, such as "012"
 */
record Streams(
    InputStream in,
    OutputStream out,
    PrintWriter err,
    Map<String, String> environment,
    String terminals) {

  /** Java cannot ask this of one stream, so {@code bin/walpress} says it. */
  private static final String TERMINALS_PROPERTY = "walpress.terminals";

  static Streams ofProcess() {
    return new Streams(
        new FileInputStream(FileDescriptor.in),
        new FileOutputStream(FileDescriptor.out),
        new PrintWriter(System.err, true, StandardCharsets.UTF_8),
        System.getenv(),
        System.getProperty(TERMINALS_PROPERTY, ""));
  }

  boolean inIsTerminal() {
    return terminals.contains("0");
  }

  boolean outIsTerminal() {
    return terminals.contains("1");
  }

  boolean errIsTerminal() {
    return terminals.contains("2");
  }

  /** Writes a line to {@link #out}. */
  void println(String line) throws IOException {
    out.write((line + "\n").getBytes(StandardCharsets.UTF_8));
  }
}
