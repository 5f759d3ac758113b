package io.walpress.frame;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.walpress.codec.Batch;
import io.walpress.codec.Bytes;
import io.walpress.codec.Codecs;
import io.walpress.codec.DamagedException;
import io.walpress.codec.TooNewException;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;

/** A later release's frame must not pass for damage, which the keeper would record as a gap. */
class LaterFormatTest {
  private static final int HEAD = 1;

  @Test
  void laterVersionIsTooNewWhateverItsSize() {
    assertThatThrownBy(() -> parse(2, HEAD, Batch.MAX_BYTES + 1))
        .isInstanceOf(TooNewException.class);
    assertThatThrownBy(() -> parse(1, HEAD, Batch.MAX_BYTES + 1))
        .isInstanceOf(DamagedException.class);
  }

  @Test
  void unknownFlagIsTooNew() {
    assertThatThrownBy(() -> parse(1, HEAD | 32, 10)).isInstanceOf(TooNewException.class);
  }

  private static void parse(int version, int flags, int bytes) {
    Bytes frame = new Bytes();
    frame.put(0xB0 + version);
    frame.put(flags);
    frame.putVarint(0);
    frame.putVarint(bytes);
    frame.putVarint(Codecs.ZSTD.id());
    CRC32C crc = new CRC32C();
    crc.update(frame.toArray());
    frame.putShort((int) crc.getValue());
    frame.putInt(0);
    Frame.parse(frame.toArray(), 0);
  }
}
