package io.walpress.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.walpress.codec.WalpressException;
import io.walpress.embedded.Loopback;
import io.walpress.topics.Cluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Utils;

/** The processes and the scratch folder of a benchmark that runs real servers. */
final class Programs implements AutoCloseable {
  private final Path folder;
  private final String walpress;
  private final String broker = Loopback.HOST + ":" + Loopback.freePort();
  private final Map<String, String> environment = new HashMap<>();
  private final List<Process> started = new ArrayList<>();

  Programs(Setup setup) throws IOException {
    this.folder = Files.createTempDirectory("walpress-benchmark-");
    this.walpress = setup.walpress().toString();
    environment.put("WALPRESS_BOOTSTRAP_SERVER", broker);
  }

  Path folder() {
    return folder;
  }

  String walpress() {
    return walpress;
  }

  Cluster cluster() {
    return Cluster.at(broker);
  }

  void export(String name, String value) {
    environment.put(name, value);
  }

  /** Starts {@code walpress local}, and returns when it is ready. */
  void startLocal(String topic) throws IOException {
    Process local =
        start(
            walpress,
            "local",
            "--topic",
            topic,
            "--keep-raw",
            "0",
            "--data",
            folder.resolve("kafka"),
            "--port",
            broker.substring(broker.indexOf(':') + 1));
    String line = local.inputReader().readLine();
    if (!"ready".equals(line)) {
      throw new WalpressException("walpress local said: " + line);
    }
  }

  Process start(Object... command) throws IOException {
    ProcessBuilder builder = new ProcessBuilder(Stream.of(command).map(Object::toString).toList());
    builder.environment().putAll(environment);
    Process process = builder.redirectErrorStream(true).start();
    started.add(process);
    return process;
  }

  /** Runs a command to its end, and returns what it printed. */
  String run(Object... command) throws IOException {
    Process process = start(command);
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.onExit().join().exitValue() != 0) {
      throw new WalpressException(command[0] + " failed: " + output);
    }
    return output;
  }

  static double median(double[] values) {
    return Arrays.stream(values).sorted().toArray()[values.length / 2];
  }

  @Override
  public void close() throws IOException {
    started.forEach(Process::destroy);
    started.forEach(process -> process.onExit().join());
    Utils.delete(folder.toFile());
  }
}
