package io.walpress.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.walpress.codec.Codecs;
import io.walpress.codec.DamagedException;
import io.walpress.frame.Dictionary;
import io.walpress.frame.Settings;
import io.walpress.frame.TestLogs;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileSeekerTest {
  private final Random random = new Random(1);
  private final byte[] original = TestLogs.lines(random, 1_500_000);

  /** Every span asks for it, which counts the spans decoded. */
  private final Dictionary dictionary =
      Dictionary.of(Codecs.byName("lz4"), Arrays.copyOf(original, 999));

  private int spansDecoded;
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(ints = {1000, 100_000, 400_000})
  void seekGivesTheOriginalsBytesAndDecodesOneSpan(int boundary) throws IOException {
    Path file =
        write(TestFiles.compress(original, new Settings("lz4", boundary, 30_000), dictionary));
    for (int i = 0; i < 100; i++) {
      int offset = random.nextInt(original.length);
      spansDecoded = 0;
      assertThat(read(file, offset, 1)).containsExactly(original[offset]);
      assertThat(spansDecoded).isOne();
      int length = random.nextInt(200_000);
      assertThat(read(file, offset, length))
          .isEqualTo(
              Arrays.copyOfRange(original, offset, Math.min(original.length, offset + length)));
    }
    assertThat(read(file, 0, Long.MAX_VALUE)).isEqualTo(original);
    assertThat(read(file, original.length, 5)).isEmpty();
    assertThatThrownBy(() -> read(file, original.length + 1, 5))
        .hasMessageContaining("outside its " + original.length + " bytes");
  }

  @Test
  void emptyOriginalHasNothingToSeek() throws IOException {
    assertThat(read(write(TestFiles.compress(new byte[0], Settings.DEFAULT, null)), 0, 9))
        .isEmpty();
  }

  @Test
  void damagedOrMissingSeekTableIsAnError() throws IOException {
    byte[] file = TestFiles.compress(original, new Settings("lz4", 300_000, 30_000), null);
    for (int back = 1; back <= 30; back++) {
      byte[] flipped = file.clone();
      flipped[file.length - back] ^= (byte) (1 << random.nextInt(8));
      for (byte[] damaged : new byte[][] {flipped, Arrays.copyOf(file, file.length - back)}) {
        assertThatThrownBy(() -> read(write(damaged), 700_000, 1))
            .isInstanceOf(DamagedException.class)
            .hasMessageContaining("at position ");
      }
    }
  }

  private Path write(byte[] file) throws IOException {
    return Files.write(folder.resolve("file.wp"), file);
  }

  private byte[] read(Path file, long offset, long length) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (SeekableByteChannel channel = Files.newByteChannel(file)) {
      Dictionary.Source counting =
          id -> {
            spansDecoded++;
            return dictionary;
          };
      FileSeeker.copy(channel, offset, length, counting, out);
    }
    return out.toByteArray();
  }
}
