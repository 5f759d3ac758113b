package io.walpress.keeper;

import io.walpress.catalog.Catalog;
import io.walpress.catalog.Table;
import io.walpress.codec.WalpressException;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Why a keeper's partitions have stopped: in the log at once, and in their catalogs as soon as
 * those take it. Any thread may {@link #report}; the rest is for the keeper's.
 */
final class Problems {
  private static final Logger LOG = LoggerFactory.getLogger(Problems.class);

  private final Function<String, Catalog> catalogs;
  private final InstantSource clock;
  private final Map<TopicPartition, String> unrecorded = new ConcurrentHashMap<>();
  private final Map<TopicPartition, String> known = new HashMap<>();

  /** By topic. A write to a catalog that is gone holds up the keeper for a whole timeout. */
  private final Map<String, Long> retryTimes = new HashMap<>();

  Problems(Function<String, Catalog> catalogs, InstantSource clock) {
    this.catalogs = catalogs;
    this.clock = clock;
  }

  void report(TopicPartition partition, String problem) {
    unrecorded.put(partition, problem);
  }

  void clear(TopicPartition partition) {
    unrecorded.remove(partition);
    known.remove(partition);
  }

  long count(String topic) {
    return known.keySet().stream().filter(name -> name.topic().equals(topic)).count();
  }

  void record() {
    Map<String, Map<TopicPartition, String>> due = new HashMap<>();
    unrecorded.forEach((partition, problem) -> {
      if (!problem.equals(known.put(partition, problem))) {
        LOG.error("{} is not being compressed: {}", partition, problem);
      }
      if (clock.millis() >= retryTimes.getOrDefault(partition.topic(), 0L)) {
        due.computeIfAbsent(partition.topic(), topic -> new HashMap<>()).put(partition, problem);
      }
    });
    due.forEach(this::write);
  }

  private void write(String topic, Map<TopicPartition, String> problems) {
    try {
      Table.Update update = catalogs.apply(topic).table().update();
      problems.forEach((name, problem) -> update.put(Catalog.PROBLEM, problem, name.partition()));
      update.commit();
      problems.forEach(unrecorded::remove);
    } catch (WalpressException e) {
      // The problem may well be the catalog. The log and the metrics still show it.
      LOG.debug("{}: cannot record why it has stopped: {}", topic, e.getMessage());
      retryTimes.put(topic, clock.millis() + Keeper.RETRY_MILLIS);
    }
  }
}
