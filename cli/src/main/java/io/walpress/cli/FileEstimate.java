package io.walpress.cli;

import io.walpress.codec.WalpressException;
import io.walpress.file.FileFrames;
import io.walpress.file.MemoryFile;
import io.walpress.frame.Dictionary;
import io.walpress.frame.Frame;
import io.walpress.frame.FrameHeader;
import io.walpress.frame.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Estimates on files, from pieces that are spread evenly over all of them. */
final class FileEstimate {
  /** A WAL segment, which is what the peers get to see at once in an archive. */
  private static final int PIECE_BYTES = 16 << 20;

  private final Streams streams;
  private final Estimator<byte[]> estimator;
  private final Progress progress;
  private final int pieceBytes;
  private final long sampleBytes;

  /** The share of the files' bytes to measure. */
  private final double share;

  private long seenBytes;

  private FileEstimate(
      Streams streams,
      Estimator<byte[]> estimator,
      Progress progress,
      int pieceBytes,
      long sampleBytes,
      long knownBytes) {
    this.streams = streams;
    this.estimator = estimator;
    this.progress = progress;
    this.pieceBytes = pieceBytes;
    this.sampleBytes = sampleBytes;
    this.share = (double) sampleBytes / Math.max(1, knownBytes);
  }

  /**
   * Measures about {@code sampleBytes} of the inputs. Of a pipe that is the start; the rest is
   * counted.
   */
  static Estimate of(
      List<Input> inputs,
      Settings settings,
      @Nullable Dictionary dictionary,
      long sampleBytes,
      Streams streams)
      throws IOException {
    long known = inputs.stream().filter(Input::isRegularFile).mapToLong(Input::bytes).sum();
    boolean allKnown = inputs.stream().allMatch(Input::isRegularFile);
    int pieceBytes = Math.max(PIECE_BYTES, settings.boundaryBytes());
    try (Estimator<byte[]> estimator =
            new Estimator<>(FileStorage::new, settings, dictionary, pieceBytes);
        Progress progress = new Progress(streams, "Estimating", allKnown ? known : Input.UNKNOWN)) {
      FileEstimate estimate =
          new FileEstimate(streams, estimator, progress, pieceBytes, sampleBytes, known);
      for (Input input : inputs) {
        estimate.add(input);
      }
      if (estimator.sampledBytes() == 0) {
        throw new WalpressException("the input is empty, so there is nothing to estimate");
      }
      return estimator.result(estimate.seenBytes);
    }
  }

  private void add(Input input) throws IOException {
    try (InputStream in = input.open(streams)) {
      // A file that grows meanwhile counts as it was.
      long left = input.isRegularFile() ? input.bytes() : Long.MAX_VALUE;
      while (left > 0) {
        int length = (int) Math.min(left, pieceBytes);
        long due = input.isRegularFile() ? (long) (share * (seenBytes + length)) : sampleBytes;
        // The piece in whose middle the sample falls behind is taken; so is the first, for want of
        // any.
        boolean wanted = seenBytes == 0 || estimator.sampledBytes() + length / 2 < due;
        long count = wanted || !input.isRegularFile() ? read(in, length, wanted) : in.skip(length);
        seenBytes += count;
        progress.add(count);
        left = count < length ? 0 : left - count;
      }
    }
  }

  private int read(InputStream in, int length, boolean measure) throws IOException {
    byte[] piece = new byte[length];
    int count = in.readNBytes(piece, 0, length);
    if (measure && count > 0) {
      estimator.add(count == length ? piece : Arrays.copyOf(piece, count), count);
    }
    return count;
  }

  private record FileStorage(MemoryFile file) implements Estimator.Storage<byte[]> {
    FileStorage(Settings settings, @Nullable Dictionary dictionary) {
      this(new MemoryFile(settings, dictionary));
    }

    @Override
    public long store(byte[] piece) throws IOException {
      return file.write(piece);
    }

    @Override
    public void readBack() throws IOException {
      file.read(OutputStream.nullOutputStream());
    }

    @Override
    public Map<Integer, Long> bytesByCodec() throws IOException {
      Map<Integer, Long> bytes = new HashMap<>();
      FileFrames frames = file.frames();
      int codecId = 0;
      for (Frame frame = frames.next(); frame != null; frame = frames.next()) {
        FrameHeader.Head head = frame.header().head();
        codecId = head == null ? codecId : head.codecId();
        bytes.merge(codecId, (long) frame.header().bytes(), Long::sum);
      }
      return bytes;
    }

    @Override
    public void close() {
      file.close();
    }
  }
}
