package io.walpress.frame;

import io.walpress.codec.Batch;
import io.walpress.codec.Codec;
import io.walpress.codec.Codecs;
import io.walpress.codec.WalpressException;
import java.io.Serializable;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * How a log is cut and coded.
 *
 * @param codecName a codec's name, or {@link #AUTO}
 * @param boundaryBytes the input after which a span ends
 * @param frameBytes the input after which a frame leaves; lowered to {@code boundaryBytes}. The
 *     record that fills a frame is whole in it, so a frame holds less than twice this.
 */
public record Settings(String codecName, int boundaryBytes, int frameBytes)
    implements Serializable {
  public static final String AUTO = "auto";
  public static final int MIN_BYTES = 256;
  public static final int MAX_FRAME_BYTES = Batch.MAX_BYTES / 2;
  public static final int MAX_BOUNDARY_BYTES = 64 << 20;
  public static final Settings DEFAULT = new Settings(AUTO, 4 << 20, 1 << 20);

  public Settings {
    codecName = codecName.toLowerCase(Locale.ROOT);
    if (!codecName.equals(AUTO)) {
      codecName = Codecs.byName(codecName).name();
    }
    checkRange("boundary", boundaryBytes, MAX_BOUNDARY_BYTES);
    checkRange("frame size", frameBytes, MAX_FRAME_BYTES);
    frameBytes = Math.min(frameBytes, boundaryBytes);
  }

  /** The codec for every span, or null to pick one per span. */
  public @Nullable Codec codec() {
    return codecName.equals(AUTO) ? null : Codecs.byName(codecName);
  }

  /** These settings, with frames small enough that none is ever above {@code limitBytes}. */
  public Settings withFramesBelow(int limitBytes) {
    int fitting = (limitBytes - SpanEncoder.MAX_OVERHEAD_BYTES) / 2 - SpanWriter.BYTES_PER_RECORD;
    return new Settings(codecName, boundaryBytes, Math.min(frameBytes, fitting));
  }

  private static void checkRange(String what, int bytes, int max) {
    if (bytes < MIN_BYTES || bytes > max) {
      throw new WalpressException(
          "the %s must be from %d bytes to %d MiB, not %d bytes"
              .formatted(what, MIN_BYTES, max >> 20, bytes));
    }
  }
}
