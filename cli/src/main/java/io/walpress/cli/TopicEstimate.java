package io.walpress.cli;

import io.walpress.codec.WalpressException;
import io.walpress.frame.Dictionary;
import io.walpress.frame.LogRecord;
import io.walpress.frame.MemoryLog;
import io.walpress.frame.Settings;
import io.walpress.seek.LogReader;
import io.walpress.seek.Scan;
import io.walpress.seek.StoredLog;
import io.walpress.topics.Logs;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Estimates on a topic, from pieces that are spread evenly over its records. It only reads. */
final class TopicEstimate {
  private static final int PIECE_BYTES = 16 << 20;

  /** A producer's batch at its best, which is all that Kafka's own compression gets to see. */
  private static final int KAFKA_BATCH_BYTES = 1 << 20;

  private final LogReader reader;
  private final StoredLog log;
  private final Estimator<List<LogRecord>> estimator;
  private final int pieceBytes;
  private long sampledOffsets;

  private TopicEstimate(
      LogReader reader, StoredLog log, Estimator<List<LogRecord>> estimator, int pieceBytes) {
    this.reader = reader;
    this.log = log;
    this.estimator = estimator;
    this.pieceBytes = pieceBytes;
  }

  static Estimate of(
      Logs logs,
      String topic,
      Settings settings,
      @Nullable Dictionary dictionary,
      long sampleBytes,
      Streams streams)
      throws IOException {
    try (LogReader reader = new LogReader(logs);
        Estimator<List<LogRecord>> estimator =
            new Estimator<>(TopicStorage::new, settings, dictionary, KAFKA_BATCH_BYTES);
        Progress progress = new Progress(streams, "Estimating", sampleBytes)) {
      int pieceBytes = Math.max(PIECE_BYTES, settings.boundaryBytes());
      return new TopicEstimate(reader, reader.log(topic), estimator, pieceBytes)
          .measure(sampleBytes, progress);
    }
  }

  private Estimate measure(long sampleBytes, Progress progress) throws IOException {
    List<Logs.Range> ranges = new ArrayList<>();
    for (int partition = 0; partition < log.partitions(); partition++) {
      ranges.add(log.range(partition));
    }
    long offsets = ranges.stream().mapToLong(range -> range.end() - range.start()).sum();
    long passedOffsets = 0;
    for (int partition = 0; partition < ranges.size(); partition++) {
      Logs.Range range = ranges.get(partition);
      long from = range.start();
      while (estimator.sampledBytes() < sampleBytes) {
        // The next piece begins as far into the topic as the sample has got.
        long due = (long) ((double) offsets * estimator.sampledBytes() / sampleBytes);
        from = Math.max(from, range.start() + due - passedOffsets);
        if (from >= range.end()) {
          break;
        }
        from = addPiece(partition, from, range.end(), progress);
      }
      passedOffsets += range.end() - range.start();
    }
    if (estimator.sampledBytes() == 0) {
      throw new WalpressException(log.topic() + " is empty, so there is nothing to estimate");
    }
    return estimator.result(
        Math.round((double) estimator.sampledBytes() * offsets / sampledOffsets));
  }

  /** Measures a piece from that offset on, and returns the offset after it. */
  private long addPiece(int partition, long from, long end, Progress progress) throws IOException {
    List<LogRecord> piece = new ArrayList<>();
    long bytes = 0;
    long next = from;
    try (Scan scan = new Scan(reader, log.partition(partition), from, end)) {
      while (bytes < pieceBytes && next < end) {
        LogRecord record = scan.next();
        next = record == null ? end : record.offset() + 1;
        if (record != null) {
          piece.add(record);
          bytes += record.bytes();
        }
      }
    }
    if (bytes > 0) {
      estimator.add(piece, bytes);
    }
    sampledOffsets += next - from;
    progress.add(bytes);
    return next;
  }

  private record TopicStorage(MemoryLog log) implements Estimator.Storage<List<LogRecord>> {
    TopicStorage(Settings settings, @Nullable Dictionary dictionary) {
      this(new MemoryLog(settings, dictionary));
    }

    @Override
    public long store(List<LogRecord> piece) {
      return log.write(piece);
    }

    @Override
    public void readBack() {
      log.read(records -> {});
    }

    @Override
    public Map<Integer, Long> bytesByCodec() {
      return log.bytesByCodec();
    }

    @Override
    public void close() {
      log.close();
    }
  }
}
