package io.walpress.codec;

import org.jspecify.annotations.Nullable;

/** Codes one span after another, each batch against those before it. For one thread at a time. */
public interface Encoder extends AutoCloseable {
  /** Forgets everything and begins a span. Precedes the first batch, and is cheap. */
  void reset(Codec.@Nullable StartingState start);

  /**
   * Begins a span that follows the last one in the same log. It still decodes alone, but the
   * encoder may code it in the ways that it found good for the last.
   */
  default void resume(Codec.@Nullable StartingState start) {
    reset(start);
  }

  /**
   * Appends the coded batch, which has at least one record. A decoder that has seen the span's
   * earlier batches gets all of it back from those bytes: nothing is held over.
   */
  void encode(Batch batch, Bytes out);

  /** The heap and native memory now held, which has a ceiling however long the span is. */
  long memoryBytes();

  @Override
  void close();
}
