package io.walpress.codec.text;

import io.walpress.codec.Batch;
import io.walpress.codec.Codec;
import io.walpress.codec.Decoder;
import io.walpress.codec.Encoder;
import java.util.List;

/**
 * Codes JSON events and log lines as templates, whose slots hold values that are predicted from
 * earlier ones. Threads may share it.
 */
public final class TextCodec implements Codec {
  @Override
  public int id() {
    return 4;
  }

  @Override
  public String name() {
    return "text";
  }

  @Override
  public Encoder newEncoder() {
    return new TextEncoder();
  }

  @Override
  public Decoder newDecoder() {
    return new TextDecoder();
  }

  @Override
  public boolean recognizes(Batch batch) {
    return Content.isStructured(batch.values().data().array(), batch.values().data().size());
  }

  @Override
  public byte[] train(List<Batch> samples, int maxBytes) {
    return TextDictionary.train(samples, maxBytes);
  }

  @Override
  public StartingState load(byte[] trained) {
    return TextDictionary.load(trained);
  }
}
