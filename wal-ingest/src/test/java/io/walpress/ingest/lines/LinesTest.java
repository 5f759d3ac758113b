package io.walpress.ingest.lines;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HexFormat;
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

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1f8b08",
        "28b52ffd",
        "fd377a585a00",
        "425a6839314159265359",
        "04224d18",
        "504b0304",
        "57504601fe"
      })
  void compressedFilesAreRefused(String start) {
    assertThatThrownBy(() -> lines(HexFormat.of().parseHex(start + "0a00"), 100))
        .hasMessageContaining("is compressed");
  }

  @Test
  void textThatBeginsLikeACompressedFileIsKept() throws IOException {
    for (String line : List.of("BZh9 is a name", "PK", "WPF started")) {
      assertThat(lines(line.getBytes(UTF_8), 100)).containsExactly(line);
    }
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
