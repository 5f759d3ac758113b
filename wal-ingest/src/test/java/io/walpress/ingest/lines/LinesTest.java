package io.walpress.ingest.lines;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LinesTest {
  @ParameterizedTest
  @ValueSource(strings = {"a\n\nb c\n", "a\r\n\r\nb c\r\n", "a\r\rb c", "\uFEFFa\n\r\nb c"})
  void lineEndsAndMarkMakeNoDifferenceHoweverTheBytesArrive(String file) throws IOException {
    for (int readBytes : new int[] {1, 2, 3, 100}) {
      assertThat(lines(file.getBytes(UTF_8), readBytes)).containsExactly("a", "", "b c");
    }
  }

  @Test
  void otherBytesAreKeptAndAnEmptyFileHasNoLines() throws IOException {
    assertThat(lines("caf\u00e9\0 \n".getBytes(ISO_8859_1), 100)).containsExactly("caf\u00e9\0 ");
    assertThat(lines(new byte[0], 100)).isEmpty();
    assertThat(lines("\uFEFF".getBytes(UTF_8), 100)).isEmpty();
  }

  @Test
  void utf16IsRefused() {
    assertThatThrownBy(() -> lines("a\nb\n".getBytes(UTF_16), 100)).hasMessageContaining("UTF-16");
  }

  private static List<String> lines(byte[] file, int readBytes) throws IOException {
    List<String> lines = new ArrayList<>();
    Lines.read(
        new ByteArrayInputStream(file) {
          @Override
          public int read(byte[] into) {
            return read(into, 0, readBytes);
          }
        },
        line -> lines.add(new String(line, ISO_8859_1)));
    return lines;
  }
}
