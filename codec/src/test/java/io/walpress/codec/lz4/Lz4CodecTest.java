package io.walpress.codec.lz4;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.walpress.codec.Batch;
import io.walpress.codec.ByteReader;
import io.walpress.codec.Bytes;
import io.walpress.codec.Codec;
import io.walpress.codec.CodecContract;
import io.walpress.codec.Codecs;
import io.walpress.codec.Decoder;
import io.walpress.codec.Encoder;
import io.walpress.frame.TestLogs;
import java.util.Arrays;
import java.util.Random;
import net.jqwik.api.Example;

class Lz4CodecTest extends CodecContract {
  @Override
  protected Codec codec() {
    return Codecs.byName("lz4");
  }

  @Example
  void dictionaryServesAgainAfterALongSpanHasMovedOverIt() {
    Random random = new Random(1);
    byte[] known = new byte[Window.HISTORY_BYTES];
    random.nextBytes(known);
    Codec.StartingState start = codec().load(known);
    byte[] late = Arrays.copyOfRange(known, 50_000, 51_000);
    try (Encoder encoder = codec().newEncoder();
        Decoder decoder = codec().newDecoder()) {
      for (int span = 0; span < 3; span++) {
        encoder.reset(start);
        decoder.reset(start);
        roundTrip(encoder, decoder, TestLogs.lines(random, 100));
        assertThat(roundTrip(encoder, decoder, late)).isLessThan(30);
        roundTrip(encoder, decoder, TestLogs.lines(random, 2_000_000));
      }
    }
  }

  @Example
  void closedEncoderRefusesToTouchFreedMemory() {
    Encoder encoder = codec().newEncoder();
    encoder.close();
    encoder.close();
    assertThatThrownBy(() -> encoder.reset(null)).isInstanceOf(IllegalStateException.class);
  }

  private static int roundTrip(Encoder encoder, Decoder decoder, byte[] value) {
    Batch batch = new Batch();
    batch.addValue(value, 0, value.length);
    Bytes coded = new Bytes();
    encoder.encode(batch, coded);
    batch.clear();
    decoder.decode(new ByteReader(coded.toArray()), 1, value.length, batch);
    assertThat(batch.values().data().toArray()).isEqualTo(value);
    return coded.size();
  }
}
