package io.walpress.cli;

import io.walpress.codec.Codec;
import io.walpress.codec.Codecs;
import io.walpress.topics.Cluster;
import io.walpress.topics.KafkaLogs;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.Writer;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;

/**
 * Runs the short commands once, so that {@code bin/walpress} can have the JVM archive the classes
 * that they load. Starting from that archive saves reading and verifying them each time.
 */
final class Rehearsal {
  private Rehearsal() {}

  public static void main(String[] args) throws IOException {
    Path original = Files.createTempFile("walpress-", ".log");
    String packed = original + Conversion.SUFFIX;
    try {
      Files.writeString(
          original, "{\"id\":1,\"at\":\"2000-01-01T00:00:00Z\",\"note\":\"a b\"}\n".repeat(1000));
      for (Codec codec : Codecs.ALL) {
        run("compress", "--force", "--codec", codec.name(), original.toString());
        run("decompress", "--force", packed);
      }
      run("compress", "--force", "--boundary", "4KiB", original.toString());
      run("inspect", packed);
      run("inspect", "--json", packed);
      run("--help");
      rehearseKafka(original);
    } finally {
      Files.deleteIfExists(original);
      Files.deleteIfExists(Path.of(packed));
    }
  }

  /**
   * PostgreSQL starts these two for each file. A port of our own that never answers is the broker.
   */
  private static void rehearseKafka(Path scratch) throws IOException {
    try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String server = silent.getInetAddress().getHostAddress() + ":" + silent.getLocalPort();
      Files.writeString(scratch, "bootstrap.servers=" + server + "\ndefault.api.timeout.ms=100");
      String config = "--client-config=" + scratch;
      run("restore", config, "--topic=t", "--timeout=0", "00000002.history", scratch.toString());
      run("ingest", "wal", "--help");
      try (KafkaLogs logs = new KafkaLogs(Cluster.of(null, scratch))) {
        logs.poll(Map.of(new TopicPartition("t", 0), 0L), Duration.ofMillis(50));
        logs.cluster().newProducer("lz4", Map.of()).close(Duration.ZERO);
      }
    }
  }

  private static void run(String... args) {
    PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
    Walpress.run(
        new Streams(
            InputStream.nullInputStream(), OutputStream.nullOutputStream(), nowhere, Map.of(), ""),
        args);
  }
}
