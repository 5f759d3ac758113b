package io.walpress.cli;

import io.walpress.codec.WalpressException;
import io.walpress.file.Sizes;
import io.walpress.options.ByteSize;
import io.walpress.options.Conventions;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/**
 * The mixin of {@code compress} and {@code decompress}: which files, and where each one's output
 * goes.
 */
final class Conversion {
  static final String SUFFIX = ".wp";

  private static final int MAX_THREADS = 256;
  private static final List<String> TARGETS = List.of("--output", "--output-dir", "--stdout");

  /** Turns one input into its output. */
  interface Step {
    /** Returns the sizes to report, if any. */
    @Nullable Sizes convert(Input input, InputStream in, OutputStream out) throws IOException;
  }

  private interface Action {
    void accept(Input input) throws IOException;
  }

  private final Streams streams;
  private final Set<Path> written = new HashSet<>();
  private boolean prefersStdout;

  @Spec(Spec.Target.MIXEE)
  private CommandSpec command;

  @Parameters(paramLabel = "FILE", description = "With none, or with -, stdin goes to stdout.")
  private List<Path> files = new ArrayList<>();

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "Write one input's output there.")
  private @Nullable Path output;

  @Option(
      names = "--output-dir",
      paramLabel = "DIR",
      description = "Write into this folder, not beside the input.")
  private @Nullable Path outputDir;

  @Option(
      names = {"-c", "--stdout"},
      description = "Write to stdout.")
  private boolean stdout;

  @Option(
      names = {"-f", "--force"},
      description = "Overwrite files that exist.")
  private boolean force;

  @Option(
      names = {"-T", "--threads"},
      paramLabel = "N",
      description = "Default: 0, which uses all cores.")
  private int threads;

  Conversion(Streams streams) {
    this.streams = streams;
  }

  int threads() {
    if (threads < 0 || threads > MAX_THREADS) {
      throw usage("--threads must be from 0 to " + MAX_THREADS);
    }
    return threads;
  }

  /**
   * Sends output to stdout unless {@code --output} says otherwise, since it is not the whole file.
   */
  void preferStdout() {
    prefersStdout = true;
  }

  private @Nullable Path output() {
    return Conventions.isOutranked(command, "--output", TARGETS) ? null : output;
  }

  private @Nullable Path outputDir() {
    boolean outranked = Conventions.isOutranked(command, "--output-dir", TARGETS);
    return outranked || (prefersStdout && !typedOutputDir()) ? null : outputDir;
  }

  private boolean typedOutputDir() {
    return Conventions.isTyped(command, "--output-dir");
  }

  private boolean stdout() {
    return (stdout && !Conventions.isOutranked(command, "--stdout", TARGETS))
        || (prefersStdout && output() == null);
  }

  /** Refuses a stdout that cannot take compressed data. */
  void checkStdoutForCompressed() {
    long count = Input.orStdin(files).stream().filter(this::goesToStdout).count();
    if (count > 1) {
      throw usage(
          "a compressed stream holds one input; join them first, as in: cat FILE... | walpress compress");
    } else if (count == 1 && streams.outIsTerminal() && !force) {
      throw usage("compressed data is not for a terminal; name a file, or redirect stdout");
    }
  }

  /**
   * Converts each file, goes on after one that fails, and returns the exit code.
   *
   * @param naming gives the output's file name for the input's
   */
  int run(String task, UnaryOperator<String> naming, Step step) throws IOException {
    if ((stdout() ? 1 : 0) + (output() == null ? 0 : 1) + (outputDir() == null ? 0 : 1) > 1) {
      throw usage("choose one of --output, --output-dir and --stdout");
    } else if (output() != null && files.size() > 1) {
      throw usage("--output takes one input; for several, use --output-dir");
    }
    return forEach(input -> {
      if (goesToStdout(input.path())) {
        convert(task, input, streams.out(), step);
      } else {
        convertToFile(task, input, targetOf(input, naming), step);
      }
    });
  }

  /** The same, but throws the output away. */
  int discard(String task, Step step) throws IOException {
    return forEach(input -> convert(task, input, OutputStream.nullOutputStream(), step));
  }

  private int forEach(Action action) throws IOException {
    int exitCode = 0;
    for (Path file : Input.orStdin(files)) {
      try {
        action.accept(Input.of(file, streams));
      } catch (WalpressException | FileSystemException e) {
        Failures.print(streams, Objects.requireNonNull(Failures.describe(e)));
        exitCode = 1;
      }
    }
    return exitCode;
  }

  private boolean goesToStdout(Path file) {
    return stdout()
        || Input.STDIN.equals(output())
        || (file.equals(Input.STDIN) && output() == null && !typedOutputDir());
  }

  private Path targetOf(Input input, UnaryOperator<String> naming) throws IOException {
    Path named = output();
    Path folder = outputDir();
    if (named != null) {
      return named;
    } else if (!input.isRegularFile()) {
      throw new WalpressException(input + " is not a regular file; name its output with --output");
    }
    String name = naming.apply(input.path().getFileName().toString());
    if (folder == null) {
      return input.path().resolveSibling(name);
    }
    if (!Files.isDirectory(folder)) {
      Files.createDirectories(folder);
    }
    return folder.resolve(name);
  }

  private void convertToFile(String task, Input input, Path target, Step step) throws IOException {
    Path absolute = target.toAbsolutePath().normalize();
    if (written.contains(absolute)) {
      throw new WalpressException(
          input + " is left out, because another input has just become " + target);
    } else if (input.isRegularFile()
        && Files.exists(target)
        && Files.isSameFile(input.path(), target)) {
      throw new WalpressException(input + " cannot be its own output");
    }
    Sizes sizes;
    try (OutputFile file = new OutputFile(target, force)) {
      sizes = convert(task, input, file.stream(), step);
      if (input.isRegularFile()) {
        file.copyAccess(input.path());
      }
      file.commit();
    }
    written.add(absolute);
    if (sizes != null && streams.errIsTerminal()) {
      streams
          .err()
          .printf(
              Locale.ROOT,
              "%s: %s original, %s compressed, ratio %.1f%n",
              target,
              ByteSize.format(sizes.originalBytes()),
              ByteSize.format(sizes.storedBytes()),
              (double) sizes.originalBytes() / sizes.storedBytes());
    }
  }

  private @Nullable Sizes convert(String task, Input input, OutputStream out, Step step)
      throws IOException {
    // A bar would tangle with data on the same terminal, or with the pager that reads it.
    boolean shown = streams.errIsTerminal() && !out.equals(streams.out());
    try (InputStream in = input.open(streams);
        Progress progress = new Progress(streams.err(), shown, task, input.bytes())) {
      return step.convert(input, progress.watch(in), out);
    } catch (WalpressException e) {
      throw input.blame(e);
    }
  }

  private ParameterException usage(String message) {
    return new ParameterException(command.commandLine(), message);
  }
}
