package io.walpress.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class LeanHeapTest {
  @Test
  void heapStaysFarBelowTheGarbageThatGrewOldInIt() throws Exception {
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseSerialGC",
                "-Xms32m",
                "-Xmn4m",
                "-Xmx1g",
                "-D" + LeanHeap.PROPERTY + "=true",
                "-cp",
                System.getProperty("java.class.path"),
                Churn.class.getName())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();

    assertThat(Long.parseLong(process.inputReader().readLine())).isLessThan(256L << 20);
    assertThat(process.waitFor()).isZero();
  }

  /** Makes 512 MiB of garbage that outlives a young collection, and prints the heap's size. */
  static final class Churn {
    private Churn() {}

    static void main() throws InterruptedException {
      LeanHeap.startIfAsked();
      byte[][] live = new byte[8][];
      for (int i = 0; i < 512; i++) {
        live[i % live.length] = new byte[1 << 20];
        Thread.sleep(8);
      }
      IO.println(Runtime.getRuntime().totalMemory());
    }
  }
}
