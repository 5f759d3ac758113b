package io.walpress.compress;

import java.io.Serializable;
import java.time.Duration;

/**
 * When frames leave and spans end, short of their sizes.
 *
 * @param linger how long a record waits for its frame to fill
 * @param idle how long a span stays open without input
 * @param age how long a span stays open at all
 */
public record Timing(Duration linger, Duration idle, Duration age) implements Serializable {
  public static final Timing DEFAULT = withLinger(Duration.ofSeconds(5));

  public static Timing withLinger(Duration linger) {
    return new Timing(linger, Duration.ofMinutes(10), Duration.ofHours(1));
  }
}
