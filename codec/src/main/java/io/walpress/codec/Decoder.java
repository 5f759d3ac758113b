package io.walpress.codec;

import org.jspecify.annotations.Nullable;

/** Undoes an {@link Encoder}, batch by batch. For one thread at a time. */
public interface Decoder extends AutoCloseable {
  /** Forgets everything and begins a span, also after a failure or in the middle of one. */
  void reset(Codec.@Nullable StartingState start);

  /**
   * Decodes all that is left of {@code in} into the empty batch {@code out}.
   *
   * <p>On damaged input it may return wrong records or throw any {@link RuntimeException}: the
   * frame's checksum catches the first and its reader reports both. It must not hang, or allocate
   * out of proportion to {@code records} and {@code bytes}.
   *
   * @param records the batch's {@link Batch#count}, checked against the limits
   * @param bytes the batch's {@link Batch#bytes}, checked against the limits
   */
  void decode(ByteReader in, int records, int bytes, Batch out);

  /** The heap and native memory now held, which has a ceiling however long the span is. */
  long memoryBytes();

  @Override
  void close();
}
