package io.walpress.simulation;

import io.walpress.catalog.DictionaryStore;
import io.walpress.codec.DamagedException;
import io.walpress.frame.Frame;
import io.walpress.frame.FrameHeader;
import io.walpress.frame.LogRecord;
import io.walpress.topics.TopicNames;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;

/**
 * The plain twin of the reader's search: which offsets can be had at all, by looking everywhere.
 */
final class Oracle {
  private Oracle() {}

  static BitSet readable(MemoryKafka kafka, TopicPartition raw, Set<byte[]> damagedFrames) {
    BitSet readable = new BitSet();
    readable.set((int) kafka.partition(raw).start, (int) kafka.partition(raw).end);
    DictionaryStore dictionaries = new DictionaryStore(kafka, raw.topic());
    Map<Long, Integer> nextNumbers = new HashMap<>();
    for (LogRecord stored : kafka.partition(TopicNames.compressed(raw)).records.values()) {
      if (damagedFrames.contains(stored.value())) {
        continue;
      }
      FrameHeader header = Frame.parse(stored.value(), 0).header();
      if (header.number() == nextNumbers.getOrDefault(header.spanId(), 0)
          && hasDictionary(header, dictionaries)) {
        nextNumbers.put(header.spanId(), header.number() + 1);
        readable.set((int) header.firstOffset(), (int) header.endOffset());
      }
    }
    return readable;
  }

  private static boolean hasDictionary(FrameHeader header, DictionaryStore dictionaries) {
    try {
      return header.head() == null
          || header.head().dictionaryId() == null
          || dictionaries.get(header.head().dictionaryId()) != null;
    } catch (DamagedException missing) {
      return false;
    }
  }
}
