package io.walpress.topics;

import static java.util.Objects.requireNonNull;

import io.walpress.catalog.Catalog;
import io.walpress.codec.WalpressException;
import io.walpress.frame.Frame;
import io.walpress.frame.LogRecord;
import io.walpress.topics.Logs.Topic;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.InvalidPartitionsException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.jspecify.annotations.Nullable;

/**
 * Creates a log's topics with the cluster's replication, and refuses existing ones whose settings
 * would lose data. Several processes may do so at once.
 */
public final class TopicSetup {
  private static final String POLICY = "cleanup.policy";
  private static final String MESSAGE_LIMIT = "max.message.bytes";

  /** Room for Kafka's own batch and record headers within a topic's message limit. */
  private static final int KAFKA_OVERHEAD_BYTES = 128;

  /** Kafka frees whole segments only, so these are smaller than its default of 1 GiB. */
  private static final int SEGMENT_BYTES = 256 << 20;

  private static final Map<String, String> KEEP_FOREVER =
      Map.of(POLICY, "delete", "retention.ms", "-1", "retention.bytes", "-1");
  private static final Map<String, String> COMPACT = Map.of(POLICY, "compact");

  private final KafkaLogs logs;
  private final Cluster cluster;

  public TopicSetup(KafkaLogs logs) {
    this.logs = logs;
    this.cluster = logs.cluster();
  }

  /**
   * Creates the raw topic if it is missing, and its companions. The keeper deletes records only
   * from a raw topic that was created here.
   */
  public Topic createIfMissing(String topic, int partitions) {
    TopicNames.checkRaw(topic);
    if (logs.describeNow(topic) == null) {
      // The catalog comes first, so that only one write lies between creating and owning.
      ensureTable(TopicNames.catalog(topic));
      if (create(topic, partitions, rawSettings())) {
        new Catalog(logs, topic).recordOwnership(awaitVisible(topic, 1).id());
      }
    }
    Topic raw = awaitVisible(topic, 1);
    prepare(topic);
    return raw;
  }

  /**
   * Creates a topic for replayed records if it is missing. Nothing in it expires, since Kafka would
   * go by the records' old timestamps and drop them at once.
   */
  public Topic createForReplay(String topic, int partitions) {
    if (logs.describeNow(TopicNames.checkRaw(topic)) == null) {
      create(topic, partitions, rawSettings());
    }
    return awaitVisible(topic, 1);
  }

  /**
   * Gives an existing raw topic its companions, with as many partitions as it has now.
   *
   * @return the size of the largest frame that the compressed topic takes
   */
  public int prepare(String topic) {
    TopicNames.checkRaw(topic);
    Topic raw = logs.describeNow(topic);
    int partitions = (raw == null ? logs.require(topic) : raw).partitions();
    ensureTable(TopicNames.catalog(topic));
    ensureTable(TopicNames.dictionaries(topic));
    Config frames =
        ensure(
            TopicNames.compressed(topic), partitions, logSettings(Frame.MAX_BYTES), KEEP_FOREVER);
    return Integer.parseInt(frames.get(MESSAGE_LIMIT).value()) - KAFKA_OVERHEAD_BYTES;
  }

  /** The topic's settings, defaults included. */
  public Config settings(String topic) {
    ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
    return requireNonNull(
        cluster
            .await(
                logs.admin().describeConfigs(List.of(resource)).all(),
                "DescribeConfigs on " + topic)
            .get(resource));
  }

  /** How long Kafka keeps the topic's records, or null if time does not remove them. */
  public @Nullable Duration retention(String topic) {
    Config settings = settings(topic);
    long millis = Long.parseLong(settings.get("retention.ms").value());
    boolean expires = millis >= 0 && settings.get(POLICY).value().contains("delete");
    return expires ? Duration.ofMillis(millis) : null;
  }

  private void ensureTable(String topic) {
    ensure(topic, 1, tableSettings(), COMPACT);
  }

  private Config ensure(
      String topic, int partitions, Map<String, String> settings, Map<String, String> required) {
    Topic existing = logs.describeNow(topic);
    if (existing == null) {
      create(topic, partitions, settings);
    } else if (existing.partitions() < partitions) {
      Map<String, NewPartitions> more = Map.of(topic, NewPartitions.increaseTo(partitions));
      succeeds(
          logs.admin().createPartitions(more).all(),
          "Alter on " + topic,
          InvalidPartitionsException.class);
    }
    awaitVisible(topic, partitions);
    Config actual = settings(topic);
    required.forEach((name, value) -> {
      ConfigEntry entry = actual.get(name);
      if (!value.equals(entry.value())) {
        throw new WalpressException(
            "%s has %s=%s, with which Kafka would drop data; set %s=%s on it"
                .formatted(topic, name, entry.value(), name, value));
      }
    });
    return actual;
  }

  private boolean create(String topic, int partitions, Map<String, String> settings) {
    NewTopic request = new NewTopic(topic, Optional.of(partitions), Optional.empty());
    return succeeds(
        logs.admin().createTopics(List.of(request.configs(settings))).all(),
        "Create on " + topic,
        TopicExistsException.class);
  }

  /** False if another process got there first, which Kafka reports as {@code lostRace}. */
  private boolean succeeds(Future<?> change, String needs, Class<?> lostRace) {
    try {
      cluster.await(change, needs);
      return true;
    } catch (WalpressException e) {
      if (lostRace.isInstance(e.getCause())) {
        return false;
      }
      throw e;
    }
  }

  /** Brokers learn of a change a moment after the controller has confirmed it. */
  private Topic awaitVisible(String name, int partitions) {
    long deadline = System.nanoTime() + cluster.timeout().toNanos();
    while (System.nanoTime() - deadline < 0) {
      Topic topic = logs.describeNow(name);
      if (topic != null && topic.partitions() >= partitions) {
        return topic;
      }
      LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
    }
    throw new UnavailableException(name + " has not yet appeared on " + cluster, null);
  }

  private static Map<String, String> rawSettings() {
    return logSettings(LogRecord.MAX_BYTES + (1 << 20));
  }

  private static Map<String, String> logSettings(int messageBytes) {
    return settings(KEEP_FOREVER, messageBytes, SEGMENT_BYTES);
  }

  /** Small segments, because Kafka never compacts the newest one and readers read it all. */
  private static Map<String, String> tableSettings() {
    Map<String, String> settings = settings(COMPACT, 2 << 20, 4 << 20);
    // A reader that misses a deletion only keeps an entry that is outdone.
    settings.put("delete.retention.ms", String.valueOf(Duration.ofHours(1).toMillis()));
    return settings;
  }

  private static Map<String, String> settings(
      Map<String, String> policy, int messageBytes, int segmentBytes) {
    Map<String, String> settings = new HashMap<>(policy);
    settings.put(MESSAGE_LIMIT, String.valueOf(messageBytes));
    settings.put("segment.bytes", String.valueOf(segmentBytes));
    settings.put("compression.type", "producer");
    settings.put("unclean.leader.election.enable", "false");
    return settings;
  }
}
