package io.walpress.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.walpress.embedded.Loopback;
import io.walpress.topics.Cluster;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import kafka.tools.StorageTool;
import org.apache.kafka.common.Uuid;

/** Three Kafka processes, each a broker and a controller, that keep three copies of a topic. */
final class Brokers {
  static final int COUNT = 3;

  @SuppressWarnings("InlineFormatString") // A whole file.
  private static final String SETTINGS =
      """
      process.roles=broker,controller
      node.id=%d
      log.dirs=%s
      listeners=PLAINTEXT://%s,CONTROLLER://%s
      controller.listener.names=CONTROLLER
      controller.quorum.voters=%s
      default.replication.factor=3
      min.insync.replicas=2
      auto.create.topics.enable=false
      offsets.topic.num.partitions=1
      broker.heartbeat.interval.ms=500
      broker.session.timeout.ms=4000
      log.cleaner.dedupe.buffer.size=8388608
      """;

  private final List<Node> nodes = new ArrayList<>();
  private final List<String> addresses = addresses();

  /** Starts them, and does not wait. */
  Brokers(Processes processes) {
    List<String> controllers = addresses();
    String voters =
        IntStream.range(0, COUNT)
            .mapToObj(id -> id + "@" + controllers.get(id))
            .collect(joining(","));
    Uuid clusterId = Uuid.randomUuid();
    for (int id = 0; id < COUNT; id++) {
      String name = "broker" + id;
      Path data = processes.dir().resolve(name);
      Path file =
          processes.write(
              name + ".properties",
              SETTINGS.formatted(id, data, addresses.get(id), controllers.get(id), voters));
      StorageTool.execute(
          new String[] {"format", "--cluster-id=" + clusterId, "--config=" + file},
          new PrintStream(OutputStream.nullOutputStream(), false, UTF_8));
      String classPath = Processes.DISTRIBUTION.resolve("lib/*").toString();
      nodes.add(
          processes
              .java(name, Processes.JDK, classPath, List.of("kafka.Kafka", file.toString()))
              .start());
    }
  }

  private static List<String> addresses() {
    return Stream.generate(() -> Loopback.HOST + ":" + Processes.freePort()).limit(COUNT).toList();
  }

  List<Node> nodes() {
    return nodes;
  }

  String bootstrapServer() {
    return String.join(",", addresses);
  }

  /** For the test's own clients, which soon give up on a broker that is paused. */
  Cluster cluster() {
    return new Cluster(
        Map.of("bootstrap.servers", bootstrapServer(), "default.api.timeout.ms", 4000));
  }
}
