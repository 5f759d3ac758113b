package io.walpress.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The two scripts, in a copy of the checkout's layout, with stand-ins for Maven and Java. */
class LauncherTest {
  @TempDir Path folder;
  private Path checkout;
  private Path link;
  private Path builds;

  @BeforeEach
  void layOutCheckout() throws IOException {
    checkout = folder.toRealPath().resolve("my checkout");
    builds = checkout.resolve("builds");
    script(checkout.resolve("walpress"), Files.readString(Path.of("../walpress")));
    script(
        checkout.resolve("cli/src/dist/bin/walpress"),
        Files.readString(Path.of("src/dist/bin/walpress")));
    for (String file :
        List.of("pom.xml", "cli/pom.xml", "cli/src/main/A.java", "cli/src/assembly/a.xml")) {
      script(checkout.resolve(file), "");
    }
    script(
        folder.resolve("tools/mvn"),
        """
        #!/bin/sh
        echo noise; echo build >>builds; sleep 0.2
        mkdir -p cli/target/walpress/lib && cp -R cli/src/dist/bin cli/target/walpress
        """);
    script(folder.resolve("my jdk/bin/java"), "#!/bin/sh\nprintf '%s\\n' \"$@\"\n");
    link = Files.createSymbolicLink(folder.resolve("link"), checkout.resolve("walpress"));
  }

  @Test
  void buildsOnceForBothEndsOfAPipeAndAgainAfterAChange() throws IOException {
    Process other = start("decompress");
    List<String> words = stdout(start("compress", "a file", "*"));
    stdout(other);

    assertThat(words)
        .doesNotContain("noise")
        .containsSequence("-Da=1", "-Db=*")
        .endsWith(
            "-jar", checkout + "/cli/target/walpress/lib/walpress.jar", "compress", "a file", "*");
    assertThat(builds).content().hasLineCount(1);

    Files.setLastModifiedTime(
        checkout.resolve("cli/src/main/A.java"), FileTime.from(Instant.now().plusSeconds(5)));
    stdout(start("compress"));
    assertThat(builds).content().hasLineCount(2);
  }

  @Test
  void failuresExitAboveWhatPostgresTakesForAMissingFile() throws IOException {
    Files.delete(folder.resolve("my jdk/bin/java"));
    assertThat(start().onExit().join().exitValue()).isEqualTo(127);

    Files.delete(checkout.resolve("cli/target/walpress.built"));
    script(folder.resolve("tools/mvn"), "#!/bin/sh\nexit 1\n");
    assertThat(start().onExit().join().exitValue()).isEqualTo(126);
  }

  @ParameterizedTest
  @CsvSource({"1.8.0_452, 127", "17.0.16, 127", "24, 127", "25, 0", "25.0.3, 0", "31.0.1, 0"})
  void refusesAJavaThatIsTooOld(String version, int exitCode) throws IOException {
    script(
        folder.resolve("my jdk/bin/java"),
        "#!/bin/sh\necho 'openjdk version \"%s\" 2026-04-21' >&2\n".formatted(version));

    assertThat(start().onExit().join().exitValue()).isEqualTo(exitCode);
  }

  private Process start(String... args) throws IOException {
    List<String> command = new ArrayList<>(List.of(link.toString()));
    command.addAll(List.of(args));
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectError(ProcessBuilder.Redirect.DISCARD);
    builder.environment().put("PATH", folder.resolve("tools") + ":" + System.getenv("PATH"));
    builder.environment().put("JAVA_HOME", folder.resolve("my jdk").toString());
    builder.environment().put("WALPRESS_JAVA_OPTS", "-Da=1 -Db=*");
    return builder.start();
  }

  private static List<String> stdout(Process process) {
    List<String> lines = process.inputReader().lines().toList();
    assertThat(process.onExit().join().exitValue()).isZero();
    return lines;
  }

  private static void script(Path file, String text) throws IOException {
    Files.createDirectories(file.getParent());
    Files.writeString(file, text);
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxr-xr-x"));
  }
}
