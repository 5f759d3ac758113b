package io.walpress.topics;

import io.walpress.codec.WalpressException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.ClusterAuthorizationException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.WakeupException;
import org.jspecify.annotations.Nullable;

/** Puts the failures of Kafka's clients into words. */
final class KafkaFailures {
  private KafkaFailures() {}

  static WalpressException denied(Cluster cluster, String needs, Throwable cause) {
    return new WalpressException(
        "Kafka at " + cluster + " denies this login; it needs an ACL for " + needs, cause);
  }

  /** The failure of a Kafka client as one of ours, which has it as its cause. */
  static RuntimeException explain(Cluster cluster, Throwable failure) {
    if (failure instanceof WakeupException || failure instanceof InterruptException) {
      return (KafkaException) failure;
    }
    if (failure instanceof RetriableException) {
      return unavailable(cluster, failure);
    }
    Throwable root = failure;
    // Kafka's innermost exception says what failed, and its cause says why.
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      root = cause instanceof KafkaException ? cause : root;
    }
    if (root instanceof TopicAuthorizationException denial
        && !denial.unauthorizedTopics().isEmpty()) {
      return denied(cluster, String.join(", ", denial.unauthorizedTopics()), failure);
    }
    if (root instanceof ClusterAuthorizationException) {
      // That is how a producer is refused its id.
      return denied(cluster, "Write on the topic", failure);
    }
    String message = "Kafka at " + cluster + ": " + root.getMessage();
    if (root.getCause() != null) {
      message += ": " + root.getCause().getMessage();
    }
    // A broker's name can vanish for as long as the broker does.
    return message.contains("No resolvable bootstrap urls")
        ? new UnavailableException(message, failure)
        : new WalpressException(message, failure);
  }

  static UnavailableException unavailable(Cluster cluster, @Nullable Throwable cause) {
    return new UnavailableException(
        "cannot reach Kafka at "
            + cluster
            + " (no answer in "
            + cluster.timeout().toSeconds()
            + " s)",
        cause);
  }
}
