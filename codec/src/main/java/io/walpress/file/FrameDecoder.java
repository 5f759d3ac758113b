package io.walpress.file;

import io.walpress.codec.Batch;
import io.walpress.codec.DamagedException;
import io.walpress.frame.Contexts;
import io.walpress.frame.Dictionary;
import io.walpress.frame.Frame;
import io.walpress.frame.SpanDecoder;
import org.jspecify.annotations.Nullable;

/** Decodes a file's frames in order, from span to span. For one thread at a time. */
final class FrameDecoder implements AutoCloseable {
  private final Contexts contexts;
  private final Dictionary.Source dictionaries;
  private @Nullable SpanDecoder span;

  FrameDecoder(Contexts contexts, Dictionary.Source dictionaries) {
    this.contexts = contexts;
    this.dictionaries = dictionaries;
  }

  /** Replaces the content of {@code out} with the frame's one value. */
  void decode(Frame frame, Batch out) {
    if (span == null || frame.header().head() != null) {
      close();
      span = new SpanDecoder(contexts, dictionaries, frame);
    }
    span.decode(frame, out);
    if (out.values().data().size() != out.bytes()) {
      throw new DamagedException(frame + " holds a key or headers, which no file has");
    }
  }

  @Override
  public void close() {
    if (span != null) {
      span.close();
      span = null;
    }
  }
}
