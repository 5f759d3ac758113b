package io.walpress.job;

import io.walpress.compress.Compressor;
import io.walpress.keeper.Keeper;
import io.walpress.topics.Cluster;
import io.walpress.topics.TopicNames;
import java.io.Serializable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * All that the job is told.
 *
 * @param topicPattern further raw topics, now or later
 * @param retrainEvery how often a new dictionary is considered at the least, or zero for never
 */
public record JobConfig(
    Cluster cluster,
    List<String> topics,
    @Nullable Pattern topicPattern,
    Compressor.Config compressor,
    Keeper.Config keeper,
    Duration retrainEvery)
    implements Serializable {

  /**
   * The names and the pattern as one. Flink fails the whole job over a named topic that is gone,
   * but not over a pattern that has stopped matching it.
   */
  Pattern subscription() {
    List<String> alternatives = new ArrayList<>(topics.stream().map(Pattern::quote).toList());
    if (topicPattern != null) {
      alternatives.add("(?:" + TopicNames.rawOnly(topicPattern).pattern() + ")");
    }
    return Pattern.compile(String.join("|", alternatives));
  }
}
