package io.walpress.compress;

import io.walpress.catalog.Catalog;
import io.walpress.catalog.Mark;
import io.walpress.frame.LogRecord;
import io.walpress.topics.Logs;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BiConsumer;
import java.util.function.ObjLongConsumer;
import org.apache.kafka.common.TopicPartition;

/**
 * Reads raw partitions from where the keeper says, and turns them into the compressor's input.
 * Ranges come from the consumer's position, since records alone cannot tell a hole from expired
 * input. One thread polls; any may {@link #tell}.
 */
public final class RawFeed {
  private final Logs logs;
  private final BiConsumer<TopicPartition, String> onProblem;
  private final ObjLongConsumer<TopicPartition> onShrunk;
  private final Queue<Input> told = new ConcurrentLinkedQueue<>();
  private final Map<TopicPartition, Long> positions = new HashMap<>();
  private final Map<TopicPartition, Long> topicIds = new HashMap<>();
  private final List<Input> ready = new ArrayList<>();

  /** It outlives a failure, since a partition that has grown again refuses no offset twice. */
  private final Map<TopicPartition, Logs.Slice> fetched = new HashMap<>();

  /**
   * Reads nothing yet.
   *
   * @param onProblem hears why a partition has stopped
   * @param onShrunk hears of a partition that has lost records, and up to where it had been read
   */
  public RawFeed(
      Logs logs,
      BiConsumer<TopicPartition, String> onProblem,
      ObjLongConsumer<TopicPartition> onShrunk) {
    this.onShrunk = onShrunk;
    this.logs = logs;
    this.onProblem = onProblem;
  }

  /** Passes the input on in its turn. A {@link Input.Start} also moves the feed. */
  public void tell(Input input) {
    told.add(input);
  }

  /** What there is, or comes within the timeout. After a failure it can be called again. */
  public List<Input> poll(Duration timeout) {
    acceptFetched();
    for (Input input = told.poll(); input != null; input = told.poll()) {
      if (input instanceof Input.Start start) {
        positions.put(start.partition(), start.mark().offset());
        topicIds.put(start.partition(), start.mark().topicId());
      }
      ready.add(input);
    }
    fetched.putAll(logs.poll(positions, timeout));
    acceptFetched();
    List<Input> inputs = List.copyOf(ready);
    ready.clear();
    return inputs;
  }

  private void acceptFetched() {
    for (var slices = fetched.entrySet().iterator(); slices.hasNext(); slices.remove()) {
      Map.Entry<TopicPartition, Logs.Slice> slice = slices.next();
      accept(slice.getKey(), slice.getValue());
    }
  }

  private void accept(TopicPartition partition, Logs.Slice slice) {
    Logs.Topic topic = logs.describe(partition.topic());
    if (topic == null || !Long.valueOf(topic.id()).equals(topicIds.get(partition))) {
      stop(partition, recreated(partition.topic()));
    } else if (slice.outOfRange()) {
      refused(partition, slice.next());
    } else {
      pass(partition, slice);
    }
  }

  private void pass(TopicPartition partition, Logs.Slice slice) {
    List<LogRecord> records = slice.records();
    for (int i = 0; i < records.size(); i++) {
      LogRecord record = records.get(i);
      if (record.bytes() > LogRecord.MAX_BYTES) {
        ready.add(new Input.Records(partition, records.subList(0, i), record.offset()));
        stop(
            partition,
            ("the record at offset %d has %d bytes, above the limit of %d MiB; to go on without it,"
                    + " delete the raw records up to it and restart the job")
                .formatted(record.offset(), record.bytes(), LogRecord.MAX_BYTES >> 20));
        return;
      }
    }
    ready.add(new Input.Records(partition, records, slice.next()));
    positions.put(partition, slice.next());
  }

  private void refused(TopicPartition partition, long offset) {
    long start = logs.range(partition).start();
    if (offset < start) {
      // It goes on with what is left. Whether anything is lost is for the keeper to find.
      Mark mark = new Catalog(logs, partition.topic()).refresh().mark(partition.partition());
      ready.add(new Input.Expired(partition, start, mark == null ? -1 : mark.maxTime()));
      positions.put(partition, start);
    } else {
      // Kafka has cut the log below the offset, wherever its end is by now.
      release(partition);
      onShrunk.accept(partition, offset);
    }
  }

  private void stop(TopicPartition partition, String why) {
    release(partition);
    onProblem.accept(partition, why);
  }

  private void release(TopicPartition partition) {
    positions.remove(partition);
    logs.release(partition);
  }

  /** Why a topic that has another id than its mark is not compressed. */
  public static String recreated(String topic) {
    return topic
        + " was deleted or created again, so its records would not continue the compressed log;"
        + " use a new topic name, or delete its three companion topics and restart the job";
  }
}
