package io.walpress.cli;

import io.walpress.codec.WalpressException;
import io.walpress.options.Conventions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/**
 * Turns a failure into a line on stderr and an exit code. A command chooses its codes with {@code
 * exitCodeOnExecutionException} and {@code exitCodeOnInvalidInput} in its annotation.
 */
final class Failures {
  /** What a shell reports of a program that SIGPIPE ended. */
  static final int CLOSED_PIPE = 141;

  private Failures() {}

  static int reportUsage(ParameterException failure, Streams streams) {
    CommandSpec command = failure.getCommandLine().getCommandSpec();
    String message = failure.getMessage();
    if (failure.getArgSpec() instanceof OptionSpec option
        && streams.environment().containsKey(Conventions.variable(option))) {
      message += " (" + Conventions.variable(option) + " is set)";
    }
    if (failure instanceof UnmatchedArgumentException unmatched
        && !unmatched.getSuggestions().isEmpty()) {
      message += "; did you mean " + unmatched.getSuggestions().getFirst() + "?";
    }
    print(streams, message + " (see '" + command.qualifiedName() + " --help')");
    return command.exitCodeOnInvalidInput();
  }

  static int report(Throwable failure, CommandSpec command, Streams streams, boolean verbose) {
    if (isClosedPipe(failure)) {
      return CLOSED_PIPE;
    }
    String expected = describe(failure);
    print(streams, expected == null ? "unexpected failure: " + failure : expected);
    if (verbose || expected == null) {
      failure.printStackTrace(streams.err());
    }
    return command.exitCodeOnExecutionException();
  }

  /** The cause in words, or null if it is no failure that users can be expected to meet. */
  static @Nullable String describe(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof WalpressException) {
        return cause.getMessage();
      } else if (cause instanceof IOException io) {
        return describeIo(io);
      } else if (cause instanceof OutOfMemoryError) {
        return "out of memory; allow more with WALPRESS_JAVA_OPTS=-Xmx4g, or a larger size";
      }
    }
    return null;
  }

  static void print(Streams streams, String message) {
    // A message may repeat a misplaced argument, such as a URL with a password.
    String safe = message.replaceAll("(://[^:/\\s]*:)\\S*(?=@)|(password=)[^&'\\s]+", "$1$2***");
    streams.err().println("walpress: " + safe.replaceAll("\\s*\\R\\s*", " "));
  }

  /** Some of these say only which file it was. */
  private static String describeIo(IOException failure) {
    String message = Objects.requireNonNullElse(failure.getMessage(), failure.toString());
    return switch (failure) {
      case NoSuchFileException _ -> message + ": no such file or directory";
      case AccessDeniedException _ -> message + ": permission denied";
      case FileAlreadyExistsException _ -> message + " already exists";
      case NotDirectoryException _ -> message + " is not a directory";
      default -> message;
    };
  }

  private static boolean isClosedPipe(Throwable failure) {
    Throwable cause = failure instanceof UncheckedIOException ? failure.getCause() : failure;
    return cause instanceof IOException && "Broken pipe".equals(cause.getMessage());
  }
}
