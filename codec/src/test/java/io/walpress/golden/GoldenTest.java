package io.walpress.golden;

import static org.assertj.core.api.Assertions.assertThat;

import io.walpress.file.TestFiles;
import io.walpress.frame.Dictionary;
import io.walpress.frame.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** What a release has stored stays readable, so the golden files are never written again. */
class GoldenTest {
  static List<Arguments> files() throws IOException {
    List<Arguments> files = new ArrayList<>();
    try (Stream<Path> folders = Files.list(GoldenFolder.ROOT)) {
      for (Path folder : folders.filter(Files::isDirectory).toList()) {
        GoldenFolder golden = new GoldenFolder(folder);
        for (String line : Files.readAllLines(golden.digests())) {
          String[] parts = line.split("  ", 2);
          files.add(Arguments.of(golden, parts[1], parts[0]));
        }
      }
    }
    return files;
  }

  @ParameterizedTest
  @MethodSource("files")
  void storedFileDecodesAndItsDictionaryStillCompresses(
      GoldenFolder golden, String name, String digest)
      throws IOException, NoSuchAlgorithmException {
    byte[] decoded = golden.decode(name);
    assertThat(GoldenFolder.digest(decoded)).isEqualTo(digest);

    Dictionary dictionary = golden.dictionary(name);
    if (dictionary != null && name.endsWith(".wp")) {
      Settings settings = new Settings(dictionary.codec().name(), 8 << 10, 8 << 10);
      byte[] again = TestFiles.compress(decoded, settings, dictionary);
      assertThat(TestFiles.decompress(again, dictionary)).isEqualTo(decoded);
      assertThat(again.length).isLessThan(TestFiles.compress(decoded, settings, null).length);
    }
  }

  /** An encoder may change. Then so does this list, where a worse size shows. */
  @Test
  void sizesAreAsCommitted() throws IOException {
    List<String> sizes =
        Example.all().stream()
            .map(example -> example.name() + " " + example.stored().length)
            .toList();
    assertThat(Files.readAllLines(GoldenFolder.ROOT.resolve("sizes.txt"))).isEqualTo(sizes);
  }
}
