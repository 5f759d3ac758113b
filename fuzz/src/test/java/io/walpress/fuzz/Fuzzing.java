package io.walpress.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs Jazzer on each target in turn: {@code mvn test -Pfuzz -Dfuzz.seconds=1800}, and {@code
 * -Dfuzz.targets=REGEX} for some. An input that fails is left where {@link TargetsTest} runs it.
 */
public final class Fuzzing {
  private static Target target;

  static Stream<String> names() {
    String wanted = System.getProperty("fuzz.targets", ".*");
    return Target.all().keySet().stream().filter(name -> name.matches(wanted));
  }

  @ParameterizedTest
  @MethodSource("names")
  @Timeout(value = 7, unit = TimeUnit.DAYS)
  void jazzerFindsNothing(String name) throws IOException, InterruptedException {
    Path corpus = Files.createDirectories(Path.of("target", "corpus", name));
    List<byte[]> seeds = Target.all().get(name).get().seeds();
    for (int i = 0; i < seeds.size(); i++) {
      Files.write(corpus.resolve("seed" + i), seeds.get(i));
    }
    Path log = Path.of("target", name + ".log");
    Process jazzer =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-XX:-OmitStackTraceInFastThrow",
                "-cp",
                System.getProperty("java.class.path"),
                "com.code_intelligence.jazzer.Jazzer",
                "--target_class=" + Fuzzing.class.getName(),
                "--target_args=" + name,
                "--instrumentation_includes=io.walpress.**",
                "--instrumentation_excludes=io.walpress.fuzz.**",
                "--reproducer_path=target",
                "-artifact_prefix=" + TargetsTest.FINDINGS.resolve(name + "."),
                "-max_total_time=" + Integer.getInteger("fuzz.seconds", 60),
                "-timeout=20",
                "-report_slow_units=20",
                corpus.toString())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    assertThat(jazzer.waitFor()).as("Jazzer's exit code; see " + log.toAbsolutePath()).isZero();
    List<String> lines = Files.readAllLines(log);
    System.out.println(name + ": " + lines.get(lines.size() - 1));
  }

  /** Called by Jazzer, in its process. */
  public static void fuzzerInitialize(String[] arguments) {
    target = Target.all().get(arguments[0]).get();
  }

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    target.run(input);
  }
}
