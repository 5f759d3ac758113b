package io.walpress.seek;

/** Where a reader takes records from. */
public enum ReadMode {
  /** Frames, and past the last of them the raw topic. */
  ALL,

  /** Frames only: what would be left if the raw topic were dropped. */
  FRAMES,

  /**
   * Frames that a mark may rely on: none that a trim or a withdrawal is about to take away. Only
   * runs of WAL come with their content.
   */
  LASTING_FRAMES
}
