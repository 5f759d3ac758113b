package io.walpress.topics;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;

class ClusterTest {
  /** Kafka says so in words only, which a later client may change. */
  @Test
  void brokerWhoseNameDoesNotResolveIsAnOutage() {
    // A malformed literal fails as an unknown name does, and no resolver is asked.
    Cluster cluster = Cluster.at("[1:2:3]:9092");

    assertThatThrownBy(cluster::newAdmin).isInstanceOf(UnavailableException.class);
    assertThatThrownBy(() -> cluster.newConsumer(Map.of()))
        .isInstanceOf(UnavailableException.class);
    assertThatThrownBy(() -> cluster.newProducer("none", Map.of()))
        .isInstanceOf(UnavailableException.class);
  }
}
