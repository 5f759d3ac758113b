package io.walpress.fuzz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each target without the fuzzer. */
class TargetsTest {
  /** Inputs that once exposed a bug, each named by its target, a dot, and anything. */
  static final Path FINDINGS = Path.of("src", "test", "findings");

  static Set<String> names() {
    return Target.all().keySet();
  }

  @ParameterizedTest
  @MethodSource("names")
  void seedsPassEveryCheckAndOldFindingsDoNoHarm(String name) throws IOException {
    Target target = Target.all().get(name).get();
    assertThat(target.seeds()).isNotEmpty();
    for (byte[] seed : target.seeds()) {
      assertThat(target.run(seed)).as("whether a seed is accepted").isTrue();
    }
    try (DirectoryStream<Path> findings = Files.newDirectoryStream(FINDINGS, name + ".*")) {
      for (Path finding : findings) {
        assertThatCode(() -> target.run(Files.readAllBytes(finding)))
            .as(finding.toString())
            .doesNotThrowAnyException();
      }
    }
  }
}
