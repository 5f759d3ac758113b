package io.walpress.codec.text;

import io.walpress.codec.Codec;
import io.walpress.codec.CodecContract;
import java.util.Random;

class TextCodecTest extends CodecContract {
  @Override
  protected Codec codec() {
    return new TextCodec();
  }

  @Override
  protected byte[] typicalInput(Random random) {
    EventSamples.Kind[] kinds = EventSamples.Kind.values();
    return EventSamples.lines(kinds[random.nextInt(kinds.length)], random.nextLong(), 200_000);
  }
}
