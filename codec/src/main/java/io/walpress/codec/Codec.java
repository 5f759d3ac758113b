package io.walpress.codec;

import java.util.List;

/**
 * A way to code the keys, headers and values of a span. Implementations hold no state, so threads
 * may share them. Every codec is lossless for any input.
 */
public interface Codec {
  /** The number that frames store. It never changes once released. */
  int id();

  /** The word that users type. */
  String name();

  Encoder newEncoder();

  Decoder newDecoder();

  /**
   * A cheap guess at whether this codec was made for such records, from which {@code auto} takes
   * its candidates. General codecs answer false.
   */
  default boolean recognizes(Batch batch) {
    return false;
  }

  /** Whether {@link #recognizes} is sure enough for {@code auto} to skip the trial against zstd. */
  default boolean isNeverMistaken() {
    return false;
  }

  /**
   * Learns a starting state of at most {@code maxBytes}.
   *
   * @param samples each as long as a span of the log that it came from, oldest first
   * @return the state in its stored form, or no bytes if the samples are too few to learn from
   */
  byte[] train(List<Batch> samples, int maxBytes);

  /**
   * Prepares what {@link #train} returned, so that starting a span from it is cheap.
   *
   * @throws DamagedException if the bytes are no state of this codec
   */
  StartingState load(byte[] trained);

  /** A dictionary's content, in the form that its codec starts from. Threads may share it. */
  interface StartingState {}
}
