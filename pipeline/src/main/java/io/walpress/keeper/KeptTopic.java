package io.walpress.keeper;

import static java.util.Objects.requireNonNull;

import io.walpress.catalog.Catalog;
import io.walpress.catalog.DictionaryStore;
import io.walpress.catalog.Mark;
import io.walpress.codec.DamagedException;
import io.walpress.codec.WalpressException;
import io.walpress.compress.Input;
import io.walpress.compress.RawFeed;
import io.walpress.frame.Dictionary;
import io.walpress.frame.Frame;
import io.walpress.frame.FrameHeader;
import io.walpress.seek.Chunk;
import io.walpress.seek.LogReader;
import io.walpress.seek.StoredLog;
import io.walpress.topics.Logs;
import io.walpress.topics.TopicNames;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A keeper's duties for its partitions of one topic. Each can be repeated after a failure. */
final class KeptTopic {
  private static final Logger LOG = LoggerFactory.getLogger(KeptTopic.class);

  private final Keeper.Config config;
  private final LogReader reader;
  private final Logs logs;
  private final StoredLog log;
  private final MarkPublisher publisher;
  private final Consumer<Input> compressor;
  private final Map<Integer, KeptPartition> partitions = new HashMap<>();
  private @Nullable Integer dictionaryId;

  /** When its companions' settings were last found safe. */
  long checkedTime;

  KeptTopic(
      String topic,
      Keeper.Config config,
      String keeperId,
      LogReader reader,
      Consumer<Input> compressor) {
    this.config = config;
    this.reader = reader;
    this.logs = reader.logs();
    this.log = reader.log(topic);
    this.publisher = new MarkPublisher(log, keeperId, config.keepRaw());
    this.compressor = compressor;
  }

  StoredLog log() {
    return log;
  }

  Collection<KeptPartition> partitions() {
    return partitions.values();
  }

  List<TopicPartition> names() {
    return partitions.values().stream().map(partition -> partition.name).toList();
  }

  @Nullable KeptPartition partition(int number) {
    return partitions.get(number);
  }

  /** Begins to read back from the partition's mark, which it first sets if there is none. */
  void adopt(TopicPartition name, int frameLimitBytes, long now) {
    int number = name.partition();
    long topicId = logs.require(name.topic()).id();
    Catalog catalog = log.catalog().refresh();
    Mark mark = catalog.mark(number);
    if (mark == null) {
      mark = origin(name, topicId);
      publisher.publishOrigin(number, mark);
    }
    if (mark.topicId() != topicId) {
      throw new WalpressException(RawFeed.recreated(name.topic()));
    }
    Long readOffset = catalog.table().get(Catalog.SHRUNK, number);
    if (readOffset != null) {
      throw new WalpressException(
          ("the raw partition has shrunk after it was read up to offset %d, so newer records below"
                  + " that are in the raw topic only; save them, then remove %s from %s"
                  + " (see 'A raw partition has shrunk' in docs/operations.md)")
              .formatted(readOffset, Catalog.SHRUNK.key(number), catalog.table()));
    }
    checkLastFrame(name, mark);
    if (catalog.problem(number) != null) {
      catalog.table().update().remove(Catalog.PROBLEM.key(number)).commit();
    }
    partitions.put(number, new KeptPartition(name, mark, frameLimitBytes, now));
    reader.seek(name, mark.offset());
  }

  /** Adds what was read back. Returns false instead if Kafka has lost the frames before it. */
  boolean add(KeptPartition partition, Chunk chunk) {
    Progress progress = partition.progress;
    Mark.LastFrame last = progress.lastFrame();
    try {
      if (!last.isFollowedBy(requireNonNull(chunk.frame())) && hasLost(partition.name, last)) {
        return false;
      }
    } catch (RuntimeException e) {
      // The reader is past the chunk.
      reader.seek(partition.name, progress.offset());
      throw e;
    }
    progress.add(chunk);
    return true;
  }

  private boolean hasLost(TopicPartition name, Mark.LastFrame frame) {
    return frame.position() >= 0 && log.frames(name.partition()).hasLost(frame);
  }

  void checkLastFrame(TopicPartition name, Mark mark) {
    if (hasLost(name, mark.lastFrame())) {
      throw new WalpressException(
          ("%s has lost frames that the mark had passed; to have them written again, remove the"
                  + " entries %s... from %s (see 'Frames are lost' in docs/operations.md)")
              .formatted(
                  TopicNames.compressed(name),
                  Mark.KIND.key(name.partition()),
                  log.catalog().table()));
    }
  }

  /** Where raw records begin, or frames that have outlived their marks; but not below a trim. */
  private Mark origin(TopicPartition name, long topicId) {
    Frame first = log.frames(name.partition()).firstHead();
    FrameHeader.Head head = first == null ? null : first.header().head();
    long start = logs.range(name).start();
    if (first != null && head != null && head.topicId() != topicId) {
      return Mark.atOrigin(head.topicId(), first.header().firstOffset());
    }
    if (first != null) {
      start = Math.min(start, first.header().firstOffset());
    }
    return Mark.atOrigin(
        topicId, Math.max(start, log.catalog().trim(name.partition()).startOffset()));
  }

  void drop(TopicPartition name) {
    partitions.remove(name.partition());
    reader.drop(name);
  }

  void publish(long now) {
    Map<Integer, Progress> moved = new HashMap<>();
    partitions.forEach((number, partition) -> {
      if (partition.progress.hasMoved()) {
        moved.put(number, partition.progress);
      }
    });
    if (moved.isEmpty()) {
      return;
    }
    Map<Integer, Mark> marks = publisher.publish(moved, now);
    for (KeptPartition partition : partitions.values()) {
      Mark mark = marks.get(partition.name.partition());
      if (mark != null) {
        partition.published(mark, now);
      } else if (partition.progress.hasMoved()) {
        // Another keeper may be further on, and a trim may have followed it.
        Mark highest = log.catalog().mark(partition.name.partition());
        partition.progress = new Progress(highest == null ? partition.mark() : highest);
        reader.seek(partition.name, partition.mark().offset());
      }
    }
  }

  /** Those that are not being compressed yet, and whose frames have all been read back. */
  List<KeptPartition> readyToStart() {
    return partitions.values().stream()
        .filter(kept -> !kept.started && reader.hasCaughtUp(kept.name) && !kept.progress.hasMoved())
        .toList();
  }

  /** Starts compression again where it is stuck. */
  void rewindIfDue(long now) {
    for (KeptPartition partition : partitions.values()) {
      if (partition.started
          && reader.isBehindHole(partition.name)
          && partition.isDueForRewind(now, config.patience())) {
        LOG.warn(
            "{}: frames from offset {} are missing or damaged; compressing again from there",
            partition.name,
            partition.mark().offset());
        partition.rewound(now);
        start(partition);
      }
    }
  }

  void start(KeptPartition partition) {
    partition.started = true;
    compressor.accept(new Input.Start(partition.name, partition.mark(), partition.frameLimitBytes));
  }

  /** Tells the compressor if the topic's dictionary has changed. */
  void offerDictionary() {
    DictionaryStore store = log.dictionaries().refresh();
    DictionaryStore.Adoption current = config.dictionaries() ? store.current() : null;
    Integer id = current == null ? null : current.id();
    if (!Objects.equals(id, dictionaryId)) {
      Dictionary dictionary = null;
      try {
        dictionary = id == null ? null : store.get(id);
      } catch (DamagedException e) {
        LOG.error("{}: compressing without a dictionary: {}", log.topic(), e.getMessage());
      }
      dictionaryId = id;
      compressor.accept(new Input.UseDictionary(log.topic(), dictionary));
    }
  }

  /** Where the marks stood long enough ago, if the topic is ours and has raw records below. */
  Map<TopicPartition, Long> deletable(long now) {
    Map<TopicPartition, Long> offsets = new HashMap<>();
    for (KeptPartition partition : partitions.values()) {
      long offset = partition.mark().passedBy(now - config.keepRaw().toMillis());
      long topicId = partition.mark().topicId();
      // Until it has started, its seam is unchecked.
      if (partition.started
          && offset > partition.deletedOffset
          && log.catalog().isOwned(topicId)
          && log.isRawTopic(topicId)) {
        offsets.put(partition.name, offset);
      }
    }
    return offsets;
  }

  void deleteRaw(Map<TopicPartition, Long> offsets) {
    logs.deleteBefore(offsets);
    for (KeptPartition kept : partitions.values()) {
      kept.deletedOffset = offsets.getOrDefault(kept.name, kept.deletedOffset);
    }
  }
}
