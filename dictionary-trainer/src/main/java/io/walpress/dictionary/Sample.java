package io.walpress.dictionary;

import io.walpress.codec.Batch;
import io.walpress.file.FileCutter;
import io.walpress.frame.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.SplittableRandom;

/**
 * An even choice among a log's spans, in bounded memory. The same spans give the same choice. For
 * one thread at a time.
 */
public final class Sample {
  /** Enough for the largest dictionary, and still trained in seconds. */
  public static final int DEFAULT_BYTES = 32 << 20;

  /** What a batch takes beside its buffers. */
  private static final int BATCH_OVERHEAD_BYTES = 512;

  private record Drawn(long lot, long number, Batch span) {}

  private final long maxBytes;
  private final SplittableRandom lots = new SplittableRandom(0);
  private final PriorityQueue<Drawn> kept =
      new PriorityQueue<>(Comparator.comparingLong(Drawn::lot));
  private long memoryBytes;
  private long offered;

  /** The highest lot that has lost its place. Letting lower ones in would favour late spans. */
  private long bar = Long.MIN_VALUE;

  /** A sample that holds at most that much heap. */
  public Sample(long maxBytes) {
    this.maxBytes = maxBytes;
  }

  /**
   * Offers the records of one span, oldest span first. They are copied if they are kept. The
   * decision measures each as a span of its own, so they must be as long as the log's spans really
   * are, or as near to that as {@link Batch#MAX_BYTES} allows.
   */
  public void add(Batch span) {
    long lot = lots.nextLong();
    if (span.bytes() == 0 || span.bytes() > maxBytes || lot <= bar) {
      return;
    }
    Batch copy = span.copy();
    kept.add(new Drawn(lot, offered++, copy));
    memoryBytes += weight(copy);
    while (memoryBytes > maxBytes) {
      Drawn lost = kept.remove();
      memoryBytes -= weight(lost.span());
      bar = lost.lot();
    }
  }

  /** Offers the spans that {@code compress} would cut a file into. */
  public void addFile(InputStream file, Settings settings) throws IOException {
    int spanBytes = Math.min(settings.boundaryBytes(), Settings.MAX_FRAME_BYTES);
    FileCutter cutter =
        new FileCutter(file, new Settings(settings.codecName(), spanBytes, spanBytes));
    Batch span = new Batch();
    while (cutter.next(span)) {
      add(span);
    }
  }

  /** The spans kept, oldest first. */
  public List<Batch> spans() {
    return kept.stream().sorted(Comparator.comparingLong(Drawn::number)).map(Drawn::span).toList();
  }

  private static long weight(Batch span) {
    return span.memoryBytes() + BATCH_OVERHEAD_BYTES;
  }
}
