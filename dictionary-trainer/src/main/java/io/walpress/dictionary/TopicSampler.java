package io.walpress.dictionary;

import static java.util.Objects.requireNonNull;

import io.walpress.catalog.Mark;
import io.walpress.codec.Batch;
import io.walpress.frame.FrameHeader;
import io.walpress.frame.LogRecord;
import io.walpress.seek.Chunk;
import io.walpress.seek.LogReader;
import io.walpress.seek.PartitionException;
import io.walpress.seek.Scan;
import io.walpress.seek.StoredLog;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.kafka.common.TopicPartition;

/** Samples a topic's newest spans, as they were really cut, from across its partitions. */
final class TopicSampler {
  /** More partitions would add seeks, and little variety. */
  private static final int MAX_PARTITIONS = 32;

  private record Source(TopicPartition partition, long startOffset, Mark mark) {}

  private record Span(Batch batch, long time) {}

  private final LogReader reader;
  private final List<Span> spans = new ArrayList<>();

  private TopicSampler(LogReader reader) {
    this.reader = reader;
  }

  /**
   * Takes about that many bytes from below the marks, shared among the most recently written
   * partitions by their sizes.
   *
   * @param reader one that reads frames only
   */
  static Sample sample(LogReader reader, String topic, long bytes) {
    List<Source> sources = sources(reader.log(topic));
    double total = sources.stream().mapToLong(source -> source.mark.totals().rawBytes()).sum();
    TopicSampler sampler = new TopicSampler(reader);
    long left = bytes;
    for (Source source : sources) {
      if (left > 0) {
        left -= sampler.read(source, (long) (bytes / total * source.mark.totals().rawBytes()) + 1);
      }
    }
    Sample sample = new Sample(Sample.DEFAULT_BYTES);
    sampler.spans.sort(Comparator.comparingLong(Span::time));
    sampler.spans.forEach(span -> sample.add(span.batch()));
    return sample;
  }

  private static List<Source> sources(StoredLog log) {
    log.catalog().refresh();
    List<Source> sources = new ArrayList<>();
    for (int partition = log.partitions() - 1; partition >= 0; partition--) {
      Mark mark = log.catalog().mark(partition);
      Long start = log.catalog().startOffset(partition);
      if (mark != null && start != null && mark.offset() > start && mark.totals().rawBytes() > 0) {
        sources.add(new Source(new TopicPartition(log.topic(), partition), start, mark));
      }
    }
    sources.sort(Comparator.comparingLong((Source source) -> source.mark.maxTime()).reversed());
    return sources.subList(0, Math.min(sources.size(), MAX_PARTITIONS));
  }

  /** Adds the partition's last spans, at least one, and returns their size. */
  private long read(Source source, long share) {
    Mark mark = source.mark;
    double offsetsPerByte = (double) (mark.offset() - mark.origin()) / mark.totals().rawBytes();
    long from = Math.max(source.startOffset, mark.offset() - 1 - (long) (share * offsetsPerByte));
    List<Span> newest = new ArrayList<>();
    long bytes = 0;
    try (Scan scan = new Scan(reader, source.partition, from, mark.offset())) {
      Chunk first = requireNonNull(scan.nextChunk());
      scan.skipTo(
          Math.max(source.startOffset, requireNonNull(first.frame()).header().spanFirstOffset()));
      Batch batch = new Batch();
      long spanId = 0;
      for (Chunk chunk = scan.nextChunk(); chunk != null; chunk = scan.nextChunk()) {
        FrameHeader header = requireNonNull(chunk.frame()).header();
        if (header.spanId() != spanId) {
          spanId = header.spanId();
          // Recent records may be larger than the mean that the start was reckoned by.
          while (!newest.isEmpty() && bytes - newest.get(0).batch().bytes() >= share) {
            bytes -= newest.remove(0).batch().bytes();
          }
          batch = new Batch();
          newest.add(new Span(batch, header.maxTime()));
        }
        bytes += fill(batch, chunk.records());
      }
    } catch (PartitionException unreadable) {
      // A trim or damage leaves a smaller sample. Reporting damage is for readers and the keeper.
    }
    spans.addAll(newest);
    return bytes;
  }

  private static int fill(Batch batch, List<LogRecord> records) {
    int before = batch.bytes();
    for (LogRecord record : records) {
      if (batch.count() < Batch.MAX_RECORDS
          && batch.bytes() + record.bytes() <= Batch.MAX_BYTES / 2) {
        batch.add(record.key(), record.headers(), record.value());
      }
    }
    return batch.bytes() - before;
  }
}
