package io.walpress.seek;

import io.walpress.catalog.Catalog;
import io.walpress.catalog.DictionaryStore;
import io.walpress.catalog.Mark;
import io.walpress.codec.WalpressException;
import io.walpress.frame.Frame;
import io.walpress.topics.Logs;
import io.walpress.topics.TopicNames;
import java.util.stream.IntStream;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** A raw topic together with its companions: what it holds, and where. For one thread at a time. */
public final class StoredLog {
  private final Logs logs;
  private final String topic;
  private final Catalog catalog;
  private final DictionaryStore dictionaries;

  public StoredLog(Logs logs, String topic) {
    this.logs = logs;
    this.topic = TopicNames.checkRaw(topic);
    this.catalog = new Catalog(logs, topic);
    this.dictionaries = new DictionaryStore(logs, topic);
  }

  public String topic() {
    return topic;
  }

  /** The catalog, which the caller refreshes when it needs the latest. */
  public Catalog catalog() {
    return catalog;
  }

  public DictionaryStore dictionaries() {
    return dictionaries;
  }

  /** The number of partitions. It fails if the topic is unknown. */
  public int partitions() {
    Logs.Topic frames = logs.describe(TopicNames.compressed(topic));
    Logs.Topic raw = frames == null ? logs.require(topic) : logs.describe(topic);
    return Math.max(frames == null ? 0 : frames.partitions(), raw == null ? 0 : raw.partitions());
  }

  /** The raw topic's partition of that number. It fails if there is none. */
  public TopicPartition partition(int number) {
    int partitions = partitions();
    if (number < 0 || number >= partitions) {
      throw new WalpressException(
          "%s has no partition %d; its last is %d".formatted(topic, number, partitions - 1));
    }
    return new TopicPartition(topic, number);
  }

  /** The partition's frames as they are now, damaged ones left out. */
  public FrameLog frames(int partition) {
    return new FrameLog(logs, new TopicPartition(topic, partition), 0, damage -> {});
  }

  /** The offsets that the log holds now, in frames or in the raw topic. */
  public Logs.Range range(int partition) {
    // The raw topic comes first: it can only have lost what the catalog then shows.
    Logs.Range raw = logs.range(new TopicPartition(topic, partition));
    Mark mark = catalog.refresh().mark(partition);
    Long start = catalog.startOffset(partition);
    if (mark != null && start != null && isRawTopic(mark.topicId())) {
      return new Logs.Range(start, Math.max(raw.end(), mark.offset()));
    }
    if (mark == null && raw.end() > 0) {
      return raw;
    }
    // A mirror, where frames and catalog arrive each in their own time.
    FrameLog frames = frames(partition);
    Frame last = frames.last();
    long end = last == null ? 0 : last.header().endOffset();
    if (mark != null && start != null) {
      return new Logs.Range(start, Math.max(end, mark.offset()));
    }
    Frame first = frames.firstHead();
    return new Logs.Range(first == null ? end : first.header().spanFirstOffset(), end);
  }

  /** Whether the topic now under the raw topic's name is the one with that id. */
  public boolean isRawTopic(@Nullable Long topicId) {
    Logs.Topic raw = logs.describe(topic);
    return raw != null && (topicId == null || raw.id() == topicId);
  }

  /** Whether the job deletes the raw topic's records, as of the catalog's last refresh. */
  public boolean ownsRawTopic() {
    Logs.Topic raw = logs.describe(topic);
    return raw != null && catalog.isOwned(raw.id());
  }

  /**
   * Whether all that lies past the marks could be compressed again from the raw topic. It could not
   * while a keeper is rebuilding a lost catalog. This refreshes the catalog.
   */
  public boolean rawHoldsAllPastMarks() {
    // The raw topic comes first: it can only have lost what the catalog then shows.
    long[] starts =
        IntStream.range(0, partitions())
            .mapToLong(number -> logs.range(new TopicPartition(topic, number)).start())
            .toArray();
    catalog.refresh();
    return IntStream.range(0, starts.length)
        .allMatch(number -> {
          Mark mark = catalog.mark(number);
          return mark == null
              ? frames(number).end() == 0
              : starts[number] <= mark.offset() && isRawTopic(mark.topicId());
        });
  }

  /** An offset below which no record of the log has a timestamp at or after {@code time}. */
  long offsetBeforeTime(int partition, long time, Logs.Range range) {
    FrameLog.Hint hint = frames(partition).bisect(header -> header.maxTime() < time ? -1 : 1);
    // Whichever span it is from, a frame's highest time holds for all offsets below its end.
    Frame before = hint.before();
    long offset = Math.max(range.start(), before == null ? 0 : before.header().endOffset());
    Mark mark = catalog.mark(partition);
    TopicPartition raw = new TopicPartition(topic, partition);
    if (hint.frame() == null
        && offset < range.end()
        && (mark == null || offset >= mark.offset())
        && isRawTopic(mark == null ? null : mark.topicId())) {
      Long inRaw = logs.offsetForTime(raw, time);
      if (logs.range(raw).start() <= offset) {
        return inRaw == null ? range.end() : Math.max(offset, inRaw);
      }
    }
    return offset;
  }
}
