package io.walpress.frame;

import static org.assertj.core.api.Assertions.assertThat;

import io.walpress.codec.Batch;
import io.walpress.codec.wal.WalSamples;
import io.walpress.file.FileCompressor;
import io.walpress.file.TestFiles;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

/** An encoder carries its plans from span to span of one log, and nowhere else. */
class SeriesTest {
  private final byte[] wal = WalSamples.POSTGRES_18.written();

  @Test
  void laterSpanIsSmallerAndDecodesAlone() {
    try (Contexts contexts = new Contexts()) {
      Object series = new Object();
      byte[] first = span(contexts, series);
      Frame second = Frame.parse(span(contexts, series), 0);
      assertThat(second.storedBytes()).isLessThan(first.length);

      Batch decoded = new Batch();
      try (SpanDecoder decoder = new SpanDecoder(contexts, Dictionary.NONE, second)) {
        decoder.decode(second, decoded);
      }
      assertThat(decoded.values().data().toArray()).isEqualTo(wal);
    }
  }

  @Test
  void anotherLogGetsNothingOfIt() {
    try (Contexts contexts = new Contexts()) {
      assertThat(span(contexts, new Object())).isEqualTo(span(contexts, new Object()));
    }
  }

  @Test
  void fileOfSeveralJobsIsTheSameOnAnyThreads() throws IOException {
    ByteArrayOutputStream segments = new ByteArrayOutputStream();
    for (int i = 0; i < 50; i++) {
      segments.writeBytes(WalSamples.values()[i % 2].segment());
    }
    byte[] original = segments.toByteArray();
    ByteArrayOutputStream alone = new ByteArrayOutputStream();
    try (FileCompressor compressor = new FileCompressor(Settings.DEFAULT, null, 1)) {
      compressor.compress(new ByteArrayInputStream(original), alone);
    }
    byte[] stored = TestFiles.compress(original, Settings.DEFAULT, null);
    assertThat(Arrays.mismatch(stored, alone.toByteArray())).isEqualTo(-1);
    assertThat(Arrays.mismatch(TestFiles.decompress(stored, null), original)).isEqualTo(-1);
  }

  private byte[] span(Contexts contexts, Object series) {
    Batch batch = new Batch();
    batch.addValue(wal, 0, wal.length);
    try (SpanEncoder encoder =
        SpanEncoder.ofFile(contexts, Settings.DEFAULT, new SpanStart(series, null), 0)) {
      return encoder.encodeFilePart(batch, true);
    }
  }
}
