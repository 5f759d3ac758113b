package io.walpress.topics;

import io.walpress.codec.WalpressException;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.kafka.common.TopicPartition;

/** The names of a raw topic's companions. */
public final class TopicNames {
  private static final String COMPRESSED = ".compressed";
  private static final String CATALOG = ".catalog";
  private static final String DICTIONARIES = ".dictionaries";
  private static final List<String> SUFFIXES = List.of(COMPRESSED, CATALOG, DICTIONARIES);

  /** Kafka's rule for names, less the room that the longest suffix takes of its 249 characters. */
  private static final Pattern LEGAL = Pattern.compile("(?!\\.\\.?$)[a-zA-Z0-9._-]{1,236}");

  private TopicNames() {}

  public static String compressed(String topic) {
    return topic + COMPRESSED;
  }

  public static TopicPartition compressed(TopicPartition raw) {
    return new TopicPartition(compressed(raw.topic()), raw.partition());
  }

  public static String catalog(String topic) {
    return topic + CATALOG;
  }

  public static String dictionaries(String topic) {
    return topic + DICTIONARIES;
  }

  /** What the pattern matches, less companions and Kafka's internal topics. */
  public static Pattern rawOnly(Pattern pattern) {
    String suffixes = String.join("|", SUFFIXES.stream().map(Pattern::quote).toList());
    return Pattern.compile(
        "(?!__|.*(?:" + suffixes + ")$)(?:" + pattern.pattern() + ")", pattern.flags());
  }

  /** Returns the name if a raw topic can have it. */
  public static String checkRaw(String topic) {
    if (!LEGAL.matcher(topic).matches()) {
      throw new WalpressException(
          "'" + topic + "' is no topic name: use 1 to 236 letters, digits, '.', '_' and '-'");
    }
    for (String suffix : SUFFIXES) {
      if (topic.endsWith(suffix)) {
        String raw = topic.substring(0, topic.length() - suffix.length());
        throw new WalpressException(
            "names that end in " + suffix + " are walpress's own; name the raw topic, " + raw);
      }
    }
    return topic;
  }
}
