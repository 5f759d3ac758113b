package io.walpress.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.walpress.topics.Cluster;
import io.walpress.topics.KafkaLogs;
import io.walpress.topics.TestKafka;
import io.walpress.topics.TopicSetup;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** {@code walpress local} as a process. */
class LocalIT {
  /** 127.0.0.1 as Linux lists it, on a socket of either family, and a port. */
  private static final String LOOPBACK = "(0000000000000000FFFF0000)?0100007F:\\p{XDigit}{4}";

  private static final String LISTENING = "0A";

  @Test
  @EnabledOnOs(OS.LINUX)
  void itServesMetricsFlushesEachWriteAndListensOnLoopbackOnly() throws IOException {
    int port = Processes.freePort();
    int metricsPort = Processes.freePort();
    try (Processes processes = new Processes("local")) {
      String line =
          "local --topic a.b --linger 100ms --port %d --metrics-port %d --data data"
              .formatted(port, metricsPort);
      Node local = processes.walpress("local", List.of(line.split(" "))).start();
      Waits.until("ready", () -> local.log().contains("ready"));
      TestKafka.produce(
          Cluster.at("127.0.0.1:" + port),
          new TopicPartition("a.b", 0),
          List.of(Load.record(0, 0)));

      Waits.until("a frame", () -> Http.get(metricsPort, "/metrics").contains("walpress_frames"));
      assertThat(Http.get(metricsPort, "/metrics"))
          .containsPattern("walpress_bytes_in_total\\{codec=\"\\w+\",.*topic=\"a.b\"} [1-9]")
          .contains("walpress_job_restarts 0");
      try (KafkaLogs logs = new KafkaLogs(Cluster.at("127.0.0.1:" + port))) {
        assertThat(new TopicSetup(logs).settings("a.b").get("flush.messages").value())
            .isEqualTo("1");
      }
      assertThat(listeners(local.pid()))
          .anyMatch(address -> address.endsWith(":%04X".formatted(port)))
          .anyMatch(address -> address.endsWith(":%04X".formatted(metricsPort)))
          .allMatch(address -> address.matches(LOOPBACK));
    }
  }

  /** The addresses of the process's listening TCP sockets, and of all its UDP sockets. */
  private static List<String> listeners(long pid) throws IOException {
    Path proc = Path.of("/proc", String.valueOf(pid));
    Set<String> open = new HashSet<>();
    try (DirectoryStream<Path> descriptors = Files.newDirectoryStream(proc.resolve("fd"))) {
      for (Path descriptor : descriptors) {
        try {
          open.add(Files.readSymbolicLink(descriptor).toString());
        } catch (NoSuchFileException closed) {
          // No listener comes and goes.
        }
      }
    }
    List<String> addresses = new ArrayList<>();
    try (DirectoryStream<Path> tables =
        Files.newDirectoryStream(proc.resolve("net"), "{tcp,udp}{,6}")) {
      for (Path table : tables) {
        boolean udp = table.getFileName().toString().startsWith("udp");
        for (String line : Files.readAllLines(table)) {
          List<String> fields = List.of(line.strip().split(" +"));
          if (open.contains("socket:[" + fields.get(9) + "]")
              && (udp || fields.get(3).equals(LISTENING))) {
            addresses.add(fields.get(1));
          }
        }
      }
    }
    return addresses;
  }
}
