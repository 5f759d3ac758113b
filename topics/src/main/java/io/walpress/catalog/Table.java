package io.walpress.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.walpress.codec.DamagedException;
import io.walpress.codec.TooNewException;
import io.walpress.frame.LogRecord;
import io.walpress.topics.Logs;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * A compacted topic of one partition, as a map that is as fresh as its last {@link #refresh}. Of
 * two writes to a key the later wins, whoever made it. For one thread at a time.
 */
public final class Table {
  /** An entry, and the offset that tells which of two entries was written first. */
  public record Entry<T>(String key, T value, long position) {}

  /** How keys begin that name a feature which readers must know. This release knows none. */
  private static final String REQUIRES = "requires/";

  private final Logs logs;
  private final TopicPartition partition;
  private final TreeMap<String, LogRecord> records = new TreeMap<>();
  private long position;

  public Table(Logs logs, String topic) {
    this.logs = logs;
    this.partition = new TopicPartition(topic, 0);
  }

  /**
   * Takes in everything that was durable when the call began.
   *
   * @throws TooNewException if the table requires a feature of a later release
   */
  public void refresh() {
    // Compaction may have removed an entry for the sake of a newer one past the end that was seen.
    boolean sawAll;
    do {
      sawAll = readTo(logs.range(partition));
    } while (!sawAll);
    checkRequirements();
  }

  private void checkRequirements() {
    SortedMap<String, LogRecord> required = under(REQUIRES);
    if (!required.isEmpty()) {
      throw new TooNewException(this + " has the entry " + required.firstKey() + ", so it");
    }
  }

  /** Returns whether every offset on the way still had its record. */
  private boolean readTo(Logs.Range range) {
    long unseen = range.end() - position;
    position = Math.max(position, range.start());
    while (position < range.end()) {
      Logs.Slice slice = logs.read(partition, position);
      if (slice.outOfRange()) {
        return false;
      }
      slice.records().forEach(this::apply);
      unseen += Math.max(0, slice.next() - range.end()) - slice.records().size();
      position = slice.next();
    }
    return unseen <= 0;
  }

  private void apply(LogRecord record) {
    String key = record.key() == null ? "" : new String(record.key(), UTF_8);
    if (record.value() == null) {
      records.remove(key);
    } else {
      records.put(key, record);
    }
  }

  public <T> @Nullable T get(EntryKind<T> kind, Object... name) {
    String key = kind.key(name);
    LogRecord record = records.get(key);
    return record == null ? null : decode(kind, key, record).value();
  }

  /** The entries whose names begin with those parts, in the order that they were written. */
  public <T> List<Entry<T>> entries(EntryKind<T> kind, Object... namePrefix) {
    List<Entry<T>> entries = new ArrayList<>();
    under(kind.key(namePrefix)).forEach((key, record) -> entries.add(decode(kind, key, record)));
    entries.sort(Comparator.comparingLong(Entry::position));
    return entries;
  }

  public <T> List<T> values(EntryKind<T> kind, Object... namePrefix) {
    return entries(kind, namePrefix).stream().map(Entry::value).toList();
  }

  /** The keys whose names begin with those parts, whether or not their values are intact. */
  public List<String> keys(EntryKind<?> kind, Object... namePrefix) {
    return List.copyOf(under(kind.key(namePrefix)).keySet());
  }

  public Update update() {
    return new Update();
  }

  @Override
  public String toString() {
    return partition.topic();
  }

  private SortedMap<String, LogRecord> under(String prefix) {
    return records.subMap(prefix, prefix + Character.MAX_VALUE);
  }

  private <T> Entry<T> decode(EntryKind<T> kind, String key, LogRecord record) {
    try {
      byte[] stored = record.value() == null ? new byte[0] : record.value();
      return new Entry<>(key, kind.decode(key, stored), record.offset());
    } catch (DamagedException e) {
      throw new DamagedException(
          "entry " + key + " of " + this + " is damaged: " + e.getMessage(), e);
    }
  }

  /** Changes that are written together, though not atomically. */
  public final class Update {
    private final Map<String, byte @Nullable []> changes = new LinkedHashMap<>();

    private Update() {}

    public <T> Update put(EntryKind<T> kind, T value, Object... name) {
      String key = kind.key(name);
      changes.put(key, kind.encode(key, value));
      return this;
    }

    public Update remove(String key) {
      changes.put(key, null);
      return this;
    }

    /** Returns once the changes are durable, and the table shows them and all before them. */
    public void commit() {
      if (!changes.isEmpty()) {
        checkRequirements();
        logs.put(partition, changes);
        refresh();
      }
    }
  }
}
