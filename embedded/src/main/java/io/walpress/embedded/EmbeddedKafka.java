package io.walpress.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.walpress.codec.WalpressException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.tools.StorageTool;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;

/** A real KRaft broker, its own controller, on loopback. Its data outlives it. */
public final class EmbeddedKafka implements AutoCloseable {
  private final KafkaRaftServer server;
  private final int port;

  private EmbeddedKafka(KafkaRaftServer server, int port) {
    this.server = server;
    this.port = port;
  }

  /** Starts a broker on that port, or on any free one for 0. */
  public static EmbeddedKafka start(Path dataDir, int port) {
    return start(dataDir, port, Map.of());
  }

  /** Starts a broker whose settings differ from ours. Its listeners are CLIENT and CONTROLLER. */
  public static EmbeddedKafka start(Path dataDir, int port, Map<String, String> overrides) {
    int clientPort = Loopback.checkFree(port);
    Properties settings = settings(dataDir.toAbsolutePath().resolve("log"), clientPort);
    settings.putAll(overrides);
    try {
      format(dataDir, settings);
      KafkaRaftServer server =
          new KafkaRaftServer(KafkaConfig.fromProps(settings, false), Time.SYSTEM);
      server.startup();
      return new EmbeddedKafka(server, clientPort);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (KafkaException e) {
      throw new WalpressException("cannot start Kafka in " + dataDir + ": " + e.getMessage(), e);
    }
  }

  public int port() {
    return port;
  }

  public String bootstrapServer() {
    return Loopback.HOST + ":" + port;
  }

  private static Properties settings(Path logDir, int port) {
    String controller = Loopback.HOST + ":" + Loopback.freePort();
    Properties settings = new Properties();
    settings.put("process.roles", "broker,controller");
    settings.put("node.id", "1");
    settings.put("log.dirs", logDir.toString());
    settings.put(
        "listeners", "CLIENT://" + Loopback.HOST + ":" + port + ",CONTROLLER://" + controller);
    settings.put("listener.security.protocol.map", "CLIENT:PLAINTEXT,CONTROLLER:PLAINTEXT");
    settings.put("inter.broker.listener.name", "CLIENT");
    settings.put("controller.listener.names", "CONTROLLER");
    settings.put("controller.quorum.voters", "1@" + controller);
    settings.put("auto.create.topics.enable", "false");
    settings.put("offsets.topic.replication.factor", "1");
    settings.put("offsets.topic.num.partitions", "1");
    settings.put("transaction.state.log.replication.factor", "1");
    settings.put("transaction.state.log.min.isr", "1");
    settings.put("transaction.state.log.num.partitions", "1");
    settings.put("group.initial.rebalance.delay.ms", "0");
    // With no replica to hand over to, shutting down need not wait for one.
    settings.put("controlled.shutdown.enable", "false");
    settings.put("broker.heartbeat.interval.ms", "250");
    settings.put("log.cleaner.dedupe.buffer.size", String.valueOf(16 << 20));
    settings.put("socket.request.max.bytes", String.valueOf(256 << 20));
    settings.put("socket.send.buffer.bytes", "-1");
    settings.put("socket.receive.buffer.bytes", "-1");
    return settings;
  }

  private static void format(Path dataDir, Properties settings) throws IOException {
    if (Files.exists(dataDir.resolve("log").resolve("meta.properties"))) {
      return;
    }
    Path file = Files.createDirectories(dataDir).resolve("server.properties");
    try (OutputStream out = Files.newOutputStream(file)) {
      settings.store(out, null);
    }
    String[] arguments = {"format", "--cluster-id=" + Uuid.randomUuid(), "--config=" + file};
    StorageTool.execute(arguments, new PrintStream(OutputStream.nullOutputStream(), false, UTF_8));
    Files.delete(file);
  }

  @Override
  public void close() {
    server.shutdown();
    server.awaitShutdown();
  }
}
