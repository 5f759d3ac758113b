package io.walpress.codec.text;

/**
 * Decides when an encoder leaves values to zstd for a while. Lines that fit no known template take
 * many times as long as those that do, and come out little smaller than zstd would make them.
 */
final class Governor {
  /** A trial lasts until it has this many bytes and lines, so that learning is not judged. */
  private static final int TRIAL_BYTES = 96 << 10;

  private static final int TRIAL_LINES = 200;
  private static final int LONGEST_TRIAL_BYTES = 256 << 10;

  /** Each failed trial in a row doubles the rest after it, between these sizes. */
  private static final int SHORTEST_REST_BYTES = 512 << 10;

  private static final int LONGEST_REST_BYTES = 8 << 20;

  private long bytes;
  private int lines;
  private long unmatchedBytes;
  private int restBytes;
  private int restLeft;

  boolean isResting() {
    return restLeft > 0;
  }

  /** Notes a line or a member of one that needed a new template, or had none. */
  void noteUnmatched(int length) {
    unmatchedBytes += length;
  }

  void noteLine(int length) {
    if (isResting()) {
      restLeft -= length + 1;
      unmatchedBytes = 0;
      return;
    }
    bytes += length + 1;
    lines++;
    if (bytes >= (lines >= TRIAL_LINES ? TRIAL_BYTES : LONGEST_TRIAL_BYTES)) {
      boolean failed = unmatchedBytes * 2 > bytes;
      restBytes =
          failed ? Math.min(Math.max(2 * restBytes, SHORTEST_REST_BYTES), LONGEST_REST_BYTES) : 0;
      restLeft = restBytes;
      bytes = 0;
      lines = 0;
      unmatchedBytes = 0;
    }
  }
}
