package io.walpress.topics;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.walpress.codec.WalpressException;
import io.walpress.frame.LogRecord;
import java.io.IOException;
import java.io.Reader;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.security.JaasContext;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/**
 * How to reach a Kafka cluster. It makes clients from the user's properties, overriding those that
 * exactness depends on, and runs their calls. Immutable.
 */
public final class Cluster implements Serializable {
  private static final long serialVersionUID = 1;
  private static final String BOOTSTRAP = "bootstrap.servers";
  private static final String TIMEOUT = "default.api.timeout.ms";
  private static final String JAAS = "sasl.jaas.config";
  private static final int DEFAULT_TIMEOUT_MS = 8000;

  /** Properties that are about the user's own client, and would change what ours do. */
  private static final String NOT_INHERITED =
      "group\\..*|client\\.id|interceptor\\.classes|transactional\\.id|(key|value)\\.(de)?serializer"
          + "|fetch\\.min\\.bytes|max\\.poll\\.records";

  private final HashMap<String, Object> properties = new HashMap<>();

  public Cluster(Map<?, ?> clientProperties) {
    clientProperties.forEach((key, value) -> properties.put(String.valueOf(key), value));
    properties.keySet().removeIf(key -> key.matches(NOT_INHERITED));
    properties.putIfAbsent(BOOTSTRAP, "localhost:9092");
    properties.putIfAbsent(TIMEOUT, String.valueOf(DEFAULT_TIMEOUT_MS));
    // Let the system size socket buffers: Kafka's 64 KiB throttle a fetch of large frames.
    properties.putIfAbsent("receive.buffer.bytes", "-1");
    properties.putIfAbsent("send.buffer.bytes", "-1");
    properties.putIfAbsent("enable.metrics.push", "false");
    properties.putIfAbsent("metric.reporters", "");
    // A config provider's placeholders are filled in only by the clients.
    if (properties.get(JAAS) instanceof String login && !login.contains("${")) {
      checkLogin(login);
    }
  }

  /** Kafka's own complaint quotes the word that it stumbled on, which may be the password. */
  private static void checkLogin(String login) {
    try {
      JaasContext.loadClientContext(Map.of(JAAS, new Password(login)));
    } catch (IllegalArgumentException mayQuoteTheSecret) {
      throw new WalpressException(
          JAAS
              + " must be an allowed login module, then required, name=\"value\" for each"
              + " option, and a semicolon");
    }
  }

  public static Cluster at(String bootstrapServer) {
    return new Cluster(Map.of(BOOTSTRAP, bootstrapServer));
  }

  /** The cluster of a command line. The server, if given, wins over the one in the file. */
  public static Cluster of(@Nullable String bootstrapServer, @Nullable Path clientConfig)
      throws IOException {
    Properties properties = new Properties();
    if (clientConfig != null) {
      try (Reader reader = Files.newBufferedReader(clientConfig, UTF_8)) {
        properties.load(reader);
      }
    }
    if (bootstrapServer != null) {
      properties.put(BOOTSTRAP, bootstrapServer);
    }
    return new Cluster(properties);
  }

  /** How long a call waits before Kafka counts as unavailable. */
  public Duration timeout() {
    return Duration.ofMillis(Long.parseLong(String.valueOf(properties.get(TIMEOUT)).strip()));
  }

  /** The same cluster, with calls that wait no longer than that. */
  public Cluster waitingAtMost(Duration limit) {
    Properties client = clientProperties();
    client.put(TIMEOUT, String.valueOf(Math.min(limit.toMillis(), timeout().toMillis())));
    return new Cluster(client);
  }

  /** The properties of any client: where the cluster is, and how to log in. */
  public Properties clientProperties() {
    Properties client = new Properties();
    client.putAll(properties);
    return client;
  }

  /** The properties of a producer whose acknowledged writes are on all in-sync replicas. */
  public Properties producerProperties(String compression) {
    Properties producer = clientProperties();
    producer.put("acks", "all");
    producer.put("enable.idempotence", "true");
    producer.put("compression.type", compression);
    producer.put("max.request.size", String.valueOf(LogRecord.MAX_BYTES + (1 << 20)));
    return producer;
  }

  /** A producer that gives up after {@link #timeout}, unless {@code tuning} says otherwise. */
  public Producer<byte[], byte[]> newProducer(String compression, Map<String, ?> tuning) {
    Properties producer = producerProperties(compression);
    int timeoutMs = (int) timeout().toMillis();
    producer.putIfAbsent("max.block.ms", timeoutMs);
    producer.put("linger.ms", 0);
    if (!producer.containsKey("request.timeout.ms")) {
      producer.put("request.timeout.ms", timeoutMs);
      producer.putIfAbsent("delivery.timeout.ms", 2 * timeoutMs);
    }
    producer.putAll(tuning);
    return call(
        () -> new KafkaProducer<>(producer, new ByteArraySerializer(), new ByteArraySerializer()));
  }

  /** A consumer outside any group that sees committed records and never skips missing ones. */
  Consumer<byte[], byte[]> newConsumer(Map<String, ?> tuning) {
    Properties consumer = clientProperties();
    consumer.putAll(tuning);
    consumer.put("isolation.level", "read_committed");
    consumer.put("auto.offset.reset", "none");
    consumer.put("enable.auto.commit", "false");
    consumer.put("allow.auto.create.topics", "false");
    return call(() ->
        new KafkaConsumer<>(consumer, new ByteArrayDeserializer(), new ByteArrayDeserializer()));
  }

  public Admin newAdmin() {
    Properties admin = clientProperties();
    admin.put("request.timeout.ms", (int) timeout().toMillis());
    return call(() -> Admin.create(admin));
  }

  /** Runs a call of a Kafka client, and turns its failure into one of ours. */
  public <T> T call(Supplier<T> call) {
    try {
      return call.get();
    } catch (KafkaException e) {
      throw KafkaFailures.explain(this, e);
    }
  }

  /** Waits for the result of a Kafka client, and turns its failure into one of ours. */
  public <T> T await(Future<T> future) {
    try {
      return future.get();
    } catch (ExecutionException e) {
      throw KafkaFailures.explain(this, e.getCause() == null ? e : e.getCause());
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
  }

  /**
   * The same, for requests that Kafka refuses without saying which it was.
   *
   * @param needs the operation and the topic, as an ACL names them
   */
  <T> T await(Future<T> future, String needs) {
    try {
      return await(future);
    } catch (WalpressException e) {
      throw e.getCause() instanceof AuthorizationException cause
          ? KafkaFailures.denied(this, needs, cause)
          : e;
    }
  }

  /** The servers only: the other properties may be secret. */
  @Override
  public String toString() {
    return String.valueOf(properties.get(BOOTSTRAP));
  }
}
