package io.walpress.topics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.walpress.catalog.Catalog;
import io.walpress.embedded.Loopback;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TopicSetupTest {
  private final KafkaLogs logs = new KafkaLogs(TestKafka.cluster());
  private final TopicSetup setup = new TopicSetup(logs);

  @AfterEach
  void close() {
    logs.close();
  }

  @Test
  void onlyATopicThatWeCreatedIsOurs() {
    String ours = TestKafka.newName();
    String theirs = TestKafka.newTopic(3, Map.of());

    long oursId = setup.createIfMissing(ours, 1).id();
    long theirsId = setup.createIfMissing(theirs, 1).id();

    assertThat(new Catalog(logs, ours).refresh().isOwned(oursId)).isTrue();
    assertThat(new Catalog(logs, theirs).refresh().isOwned(theirsId)).isFalse();
    assertThat(setup.settings(ours).get("retention.ms").value()).isEqualTo("-1");
    assertThat(logs.require(TopicNames.compressed(theirs)).partitions()).isEqualTo(3);
  }

  @Test
  void topicIsOursEvenIfTheFirstAttemptFailsAtACompanion() {
    String topic = TestKafka.newName();
    String frames = TopicNames.compressed(topic);
    TestKafka.createTopic(logs.cluster(), frames, 1, Map.of("retention.ms", "1000"));

    assertThatThrownBy(() -> setup.createIfMissing(topic, 1)).hasMessageContaining(frames);

    assertThat(new Catalog(logs, topic).refresh().isOwned(logs.require(topic).id())).isTrue();
  }

  @ParameterizedTest
  @CsvSource({
    ".compressed, cleanup.policy, compact, delete",
    ".compressed, retention.ms, 1000, -1",
    ".dictionaries, cleanup.policy, 'compact,delete', compact",
    ".catalog, cleanup.policy, delete, compact"
  })
  void companionThatWouldLoseDataIsRefused(String suffix, String name, String bad, String good) {
    String topic = TestKafka.newTopic(1, Map.of());
    Map<String, String> settings =
        name.equals("retention.ms") ? Map.of(name, bad) : Map.of(name, bad, "retention.ms", "-1");
    TestKafka.createTopic(logs.cluster(), topic + suffix, 1, settings);

    assertThatThrownBy(() -> setup.prepare(topic))
        .hasMessageContaining(topic + suffix + " has " + name + "=" + bad)
        .hasMessageContaining("set " + name + "=" + good);
  }

  @Test
  void unknownTopicAndUnreachableBrokerAreNamed() {
    assertThatThrownBy(() -> setup.prepare("nowhere")).hasMessageContaining("no topic 'nowhere'");
    String server = Loopback.HOST + ":" + Loopback.freePort();
    Cluster down = new Cluster(Map.of("bootstrap.servers", server, "default.api.timeout.ms", 1000));
    try (KafkaLogs nothing = new KafkaLogs(down)) {
      assertThatThrownBy(() -> nothing.describe("any"))
          .isInstanceOf(UnavailableException.class)
          .hasMessageContaining("cannot reach Kafka at " + server);
    }
  }

  @Test
  void patternNeverMatchesCompanions() {
    Pattern pattern = TopicNames.rawOnly(Pattern.compile("orders.*|.*offsets"));
    assertThat("orders.eu").matches(pattern);
    assertThat("orders.eu.compressed").doesNotMatch(pattern);
    assertThat("orders.catalog").doesNotMatch(pattern);
    assertThat("__consumer_offsets").doesNotMatch(pattern);
  }
}
