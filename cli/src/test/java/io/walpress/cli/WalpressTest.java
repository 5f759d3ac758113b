package io.walpress.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.walpress.codec.WalpressException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

class WalpressTest {
  @Command(name = "fail", exitCodeOnExecutionException = 200, exitCodeOnInvalidInput = 201)
  static final class Failing implements Callable<Integer> {
    @Parameters String how;

    @Option(names = "--wait")
    Duration wait;

    @Override
    public Integer call() throws IOException {
      switch (how) {
        case "ours" -> throw new IllegalStateException(new WalpressException("two\nlines"));
        case "file" -> throw new NoSuchFileException("a.log");
        case "pipe" -> throw new IOException("Broken pipe");
        case "memory" -> throw new OutOfMemoryError();
        default -> throw new AssertionError("a bug");
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"ours,two lines", "file,a.log: no such file", "memory,out of memory"})
  void expectedFailureIsOneLineWithTheCommandsOwnExitCode(String how, String message) {
    Outcome outcome = fail(Map.of(), "fail", how);
    assertThat(outcome.exitCode()).isEqualTo(200);
    assertThat(outcome.err()).startsWith("walpress: " + message).hasLineCount(1);
  }

  @Test
  void bugsAndVerboseRunsShowTheStack() {
    assertThat(fail(Map.of(), "fail", "bug").err()).contains("a bug", "\tat ");
    assertThat(fail(Map.of(), "fail", "-v", "file").err()).contains("no such file", "\tat ");
    assertThat(fail(Map.of("WALPRESS_VERBOSE", "1"), "fail", "file").err()).contains("\tat ");
  }

  @Test
  void closedPipeEndsQuietly() {
    Outcome outcome = fail(Map.of(), "fail", "pipe");
    assertThat(outcome.exitCode()).isEqualTo(141);
    assertThat(outcome.err()).isEmpty();
  }

  @Test
  void badValueFromTheEnvironmentNamesItsVariable() {
    Outcome outcome = fail(Map.of("WALPRESS_WAIT", "30"), "fail", "ours");
    assertThat(outcome.exitCode()).isEqualTo(201);
    assertThat(outcome.err()).contains("WALPRESS_WAIT", "walpress fail --help").hasLineCount(1);
  }

  @Test
  void mistypedCommandGetsASuggestion() {
    Outcome outcome = Outcome.run("completoin");
    assertThat(outcome.exitCode()).isEqualTo(2);
    assertThat(outcome.err()).contains("did you mean completion?").hasLineCount(1);
  }

  @Test
  void helpAndCompletionKnowTheCommands() {
    assertThat(Outcome.run().out()).contains("Usage: walpress", "completion");
    assertThat(Outcome.run("completion").out()).contains("_picocli_walpress_completion");
  }

  private static Outcome fail(Map<String, String> environment, String... args) {
    return Outcome.of(
        new byte[0],
        environment,
        "",
        streams -> Walpress.run(streams, List.of(Failing.class), args));
  }
}
