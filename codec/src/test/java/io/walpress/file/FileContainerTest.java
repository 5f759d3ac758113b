package io.walpress.file;

import static io.walpress.file.TestFiles.compress;
import static io.walpress.file.TestFiles.decompress;
import static io.walpress.file.TestFiles.frames;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.walpress.codec.DamagedException;
import io.walpress.codec.TooNewException;
import io.walpress.codec.wal.WalSamples;
import io.walpress.frame.Dictionary;
import io.walpress.frame.Frame;
import io.walpress.frame.Settings;
import io.walpress.frame.TestLogs;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileContainerTest {
  private static final Settings TINY = new Settings("zstd", 1024, 256);

  @ParameterizedTest
  @ValueSource(strings = {"", "\n", "x", "a\r\nb\r\n", "a\nb", "\u00ff\u00c0\0\n\n\r"})
  void oddTextComesBackAloneAndRepeated(String text) throws IOException {
    for (int times : new int[] {1, 5000}) {
      byte[] original = text.repeat(times).getBytes(ISO_8859_1);
      for (Settings settings : List.of(Settings.DEFAULT, new Settings("auto", 256, 256))) {
        assertThat(decompress(compress(original, settings, null), null)).isEqualTo(original);
      }
    }
  }

  @Test
  void lineOfAHundredMegabytesComesBack() throws IOException {
    byte[] line = new byte[100_000_000];
    byte[] words =
        new String(TestLogs.lines(new Random(1), 100_000), ISO_8859_1)
            .replace('\n', ' ')
            .getBytes(ISO_8859_1);
    for (int at = 0; at < line.length; at += words.length) {
      System.arraycopy(words, 0, line, at, Math.min(words.length, line.length - at));
    }
    assertThat(Arrays.mismatch(decompress(compress(line, Settings.DEFAULT, null), null), line))
        .isEqualTo(-1);
  }

  @Test
  void randomBytesGrowByLessThanAThousandth() throws IOException {
    byte[] original = new byte[16 << 20];
    new Random(2).nextBytes(original);
    byte[] file = compress(original, Settings.DEFAULT, null);
    assertThat(file.length).isLessThan(original.length + original.length / 1000);
    assertThat(decompress(file, null)).isEqualTo(original);
  }

  @ParameterizedTest
  @ValueSource(strings = {"auto", "zstd", "lz4"})
  void outputDependsOnNeitherThreadsNorHowInputArrives(String codec) throws IOException {
    Random random = new Random(3);
    ByteArrayOutputStream mixed = new ByteArrayOutputStream();
    for (int i = 0; i < 2; i++) {
      mixed.write(TestLogs.lines(random, 1_500_000));
      mixed.write(WalSamples.values()[i].segment());
    }
    byte[] original = mixed.toByteArray();
    Settings settings = new Settings(codec, 200_000, 30_000);
    byte[] expected = compress(original, settings, null);
    for (int threads : new int[] {1, 2, 7}) {
      try (FileCompressor compressor = new FileCompressor(settings, null, threads)) {
        for (int reuse = 0; reuse < 2; reuse++) {
          ByteArrayOutputStream out = new ByteArrayOutputStream();
          Sizes sizes = compressor.compress(trickle(original, random), out);
          assertThat(out.toByteArray()).isEqualTo(expected);
          assertThat(sizes).isEqualTo(new Sizes(original.length, expected.length));
        }
      }
      try (FileDecompressor decompressor = new FileDecompressor(Dictionary.NONE, threads)) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        decompressor.decompress(trickle(expected, random), out);
        assertThat(out.toByteArray()).isEqualTo(original);
      }
    }
  }

  @Test
  void textIsCutAfterLinesAndWalAtMultiplesOfTheFrameSize() throws IOException {
    byte[] text =
        (("x".repeat(5000) + "\n").repeat(3) + "short line\n".repeat(999)).getBytes(ISO_8859_1);
    assertThat(frames(compress(text, new Settings("zstd", 1024, 1024), null)))
        .hasSize(14)
        .allMatch(frame -> text[(int) frame.header().endOffset() - 1] == '\n');
    byte[] wal = WalSamples.POSTGRES_15.segment();
    assertThat(frames(compress(wal, new Settings("zstd", 65536, 16384), null)))
        .hasSize(64)
        .allMatch(
            frame -> frame.header().firstOffset() % 65536 == frame.header().number() * 16384L);
  }

  @Test
  void everyTruncationNamesThePlaceAndGivesTheFramesBeforeIt() throws IOException {
    byte[] original = TestLogs.lines(new Random(4), 3000);
    byte[] file = compress(original, TINY, null);
    for (int length = 0; length < file.length; length++) {
      long whole = 0;
      for (Frame frame : frames(file)) {
        int prefix = frame.storedBytes() < 128 ? 1 : 2;
        if (frame.position() + prefix + frame.storedBytes() <= length) {
          whole = frame.header().endOffset();
        }
      }
      assertThat(salvage(Arrays.copyOf(file, length), "cut short at position " + length))
          .isEqualTo(Arrays.copyOf(original, (int) whole));
    }
  }

  @Test
  void everyFlippedBitNamesAPlaceAndGivesNoOtherBytes() {
    byte[] original = TestLogs.lines(new Random(5), 2000);
    byte[] file = compress(original, TINY, null);
    for (int bit = 0; bit < file.length * 8; bit++) {
      byte[] damaged = file.clone();
      damaged[bit / 8] ^= (byte) (1 << (bit % 8));
      byte[] salvaged = salvage(damaged, "at position ");
      assertThat(salvaged).isEqualTo(Arrays.copyOf(original, salvaged.length));
    }
  }

  @Test
  void firstDamageIsReportedWhicheverThreadFindsIt() throws IOException {
    byte[] original = TestLogs.lines(new Random(6), 6_000_000);
    byte[] file = compress(original, new Settings("lz4", 1 << 20, 1 << 18), null);
    List<Frame> frames = frames(file);
    Frame first = frames.get(11);
    file[(int) first.position() + 100] ^= 1;
    file[(int) frames.get(12).position() + 100] ^= 1;
    assertThat(salvage(Arrays.copyOf(file, (int) frames.get(17).position()), first.toString()))
        .isEqualTo(Arrays.copyOf(original, (int) first.header().firstOffset()));
  }

  @Test
  void missingSpanAndTrailingBytesAreDamage() throws IOException {
    byte[] file = compress(TestLogs.lines(new Random(7), 5000), TINY, null);
    List<Frame> heads = frames(file).stream().filter(f -> f.header().number() == 0).toList();
    int from = (int) heads.get(1).position();
    int to = (int) heads.get(2).position();
    ByteArrayOutputStream shortened = new ByteArrayOutputStream();
    shortened.write(file, 0, from);
    shortened.write(file, to, file.length - to);
    salvage(shortened.toByteArray(), "does not follow");
    salvage(Arrays.copyOf(file, file.length + 1), "follow its end at position " + file.length);
  }

  @Test
  void laterFormatIsToldFromDamage() {
    assertThatThrownBy(() -> decompress(new byte[] {'W', 'P', 'F', 2, ~2}, null))
        .isInstanceOf(TooNewException.class);
  }

  @Test
  void failedWriteEndsAllThreadsWithThatFailure() throws IOException {
    byte[] original = new byte[20 << 20];
    new Random(8).nextBytes(original);
    OutputStream closed = OutputStream.nullOutputStream();
    closed.close();
    try (FileCompressor compressor = new FileCompressor(Settings.DEFAULT, null, 4)) {
      assertThatThrownBy(() -> compressor.compress(new ByteArrayInputStream(original), closed))
          .hasMessage("Stream closed");
    }
    assertThat(Thread.getAllStackTraces().keySet())
        .noneMatch(thread -> thread.getName().startsWith("walpress-file"));
  }

  /** What a damaged file gives before it fails with that message. */
  private static byte[] salvage(byte[] file, String message) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (FileDecompressor decompressor = new FileDecompressor(Dictionary.NONE, 4)) {
      assertThatThrownBy(() -> decompressor.decompress(new ByteArrayInputStream(file), out))
          .isInstanceOf(DamagedException.class)
          .hasMessageContaining(message);
    }
    return out.toByteArray();
  }

  private static InputStream trickle(byte[] bytes, Random random) {
    return new ByteArrayInputStream(bytes) {
      @Override
      public synchronized int read(byte[] into, int from, int length) {
        return super.read(into, from, Math.min(length, 1 + random.nextInt(3000)));
      }

      @Override
      public synchronized int available() {
        return 0;
      }
    };
  }
}
