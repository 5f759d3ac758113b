package io.walpress.cluster;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.flink.metrics.prometheus.PrometheusReporterFactory;

/**
 * A standalone Flink session cluster, without high availability. Its class path holds Flink and
 * nothing of the job's. With {@code -Dflink.lib=DIR} it is the lib folder of a Flink distribution.
 */
final class Flink {
  static final int SLOTS = 3;

  /** Those of our distribution's jars that Flink's own holds too. */
  private static final Pattern FLINK_JARS =
      Pattern.compile(
          "(flink-(?!connector-kafka)|kryo|minlog|objenesis|reflectasm|javassist|snakeyaml-engine"
              + "|commons-(cli|collections|compress|io|lang3|math3|text)|async-profiler|jsr305"
              + "|snappy-java|lz4-java|slf4j|log4j).*\\.jar");

  static final Path JDK = Path.of(System.getProperty("flink.jdk", Processes.JDK.toString()));

  /** One of the plugins that Flink comes with. */
  private static final String REPORTER_JAR =
      PrometheusReporterFactory.class.getProtectionDomain().getCodeSource().getLocation().getPath();

  /** The memory sizes are those that Flink's start scripts would work out. */
  @SuppressWarnings("InlineFormatString") // A whole file.
  private static final String SETTINGS =
      """
      jobmanager.rpc.address: 127.0.0.1
      jobmanager.bind-host: 127.0.0.1
      jobmanager.rpc.port: %d
      rest.address: 127.0.0.1
      rest.bind-address: 127.0.0.1
      rest.port: %d
      rest.retry.delay: 200
      taskmanager.host: 127.0.0.1
      taskmanager.bind-host: 127.0.0.1
      taskmanager.numberOfTaskSlots: %d
      taskmanager.cpu.cores: 1
      taskmanager.memory.framework.heap.size: 128m
      taskmanager.memory.framework.off-heap.size: 128m
      taskmanager.memory.jvm-metaspace.size: 256m
      taskmanager.memory.jvm-overhead.min: 192m
      taskmanager.memory.jvm-overhead.max: 192m
      taskmanager.memory.task.heap.size: 512m
      taskmanager.memory.task.off-heap.size: 128m
      taskmanager.memory.managed.size: 0
      taskmanager.memory.network.min: 4m
      taskmanager.memory.network.max: 4m
      taskmanager.registration.timeout: 1h
      taskmanager.load-balance.mode: SLOTS
      cluster.registration.error-delay: 500
      cluster.registration.max-timeout: 1000
      cluster.registration.refused-registration-delay: 1000
      heartbeat.interval: 1s
      heartbeat.timeout: 6s
      execution.checkpointing.interval: 3s
      execution.checkpointing.savepoint-dir: %s
      restart-strategy.exponential-delay.max-backoff: 2s
      """;

  /** The client needs this one of the options in Flink's stock config.yaml. */
  private static final List<String> OPENS = List.of("--add-opens=java.base/java.util=ALL-UNNAMED");

  private static final Pattern JOB_ID = Pattern.compile("submitted with JobID (\\w+)");

  private final ObjectMapper json = new ObjectMapper();
  private final int restPort = Processes.freePort();
  private final Processes processes;
  private final String classPath;
  private final Path configDir;
  private final Node jobManager;
  private final List<Node> taskManagers = new ArrayList<>();
  private int clients;

  /** Starts its processes, and does not wait. */
  Flink(Processes processes, int taskManagerCount, String moreSettings) throws IOException {
    this.processes = processes;
    this.classPath = classPath() + File.pathSeparator + REPORTER_JAR;
    URI savepoints = processes.dir().resolve("savepoints").toUri();
    String settings = SETTINGS.formatted(Processes.freePort(), restPort, SLOTS, savepoints);
    this.configDir = processes.write("flink/config.yaml", settings + moreSettings).getParent();
    this.jobManager = server("jobmanager", "entrypoint.StandaloneSessionClusterEntrypoint");
    for (int i = 0; i < taskManagerCount; i++) {
      taskManagers.add(server("taskmanager" + i, "taskexecutor.TaskManagerRunner"));
    }
  }

  private static String classPath() throws IOException {
    String given = System.getProperty("flink.lib");
    if (given != null) {
      return Path.of(given, "*").toString();
    }
    try (Stream<Path> jars = Files.list(Processes.DISTRIBUTION.resolve("lib"))) {
      return jars.filter(jar -> FLINK_JARS.matcher(jar.getFileName().toString()).matches())
          .map(Path::toString)
          .collect(joining(File.pathSeparator));
    }
  }

  private Node server(String name, String main) {
    List<String> words =
        List.of(
            // A class loader that outlives a collection is then held by more than a cache.
            "-XX:SoftRefLRUPolicyMSPerMB=0",
            "org.apache.flink.runtime." + main,
            "--configDir",
            configDir.toString(),
            "-Dtaskmanager.resource-id=" + name);
    return processes.java(name, JDK, classPath, words).start();
  }

  Node jobManager() {
    return jobManager;
  }

  List<Node> taskManagers() {
    return taskManagers;
  }

  /** Flink's command line client, as {@code bin/flink} starts it. */
  Node client(List<String> arguments) {
    List<String> words = new ArrayList<>(OPENS);
    words.add("org.apache.flink.client.cli.CliFrontend");
    words.addAll(arguments);
    return processes
        .java("flink-client" + clients++, JDK, classPath, words)
        .with("FLINK_CONF_DIR", configDir.toString());
  }

  /** Submits the job jar with {@code flink run}, and returns the job's id. */
  String run(List<String> flinkOptions, List<String> jobOptions) {
    List<String> arguments = new ArrayList<>(List.of("run", "--detached"));
    arguments.addAll(flinkOptions);
    arguments.add(Processes.JOB_JAR.toString());
    arguments.addAll(jobOptions);
    return JOB_ID.matcher(client(arguments).run()).results().findAny().orElseThrow().group(1);
  }

  /** Stops the job, and returns its savepoint; or null if that failed and the job goes on. */
  String stopWithSavepoint(String job) throws IOException {
    String request =
        json.readTree(Http.send("POST", restPort, "/jobs/" + job + "/stop", "{}"))
            .path("request-id")
            .asText();
    String path = "/jobs/" + job + "/savepoints/" + request;
    Waits.until(
        "the savepoint", () -> get(path).has("operation") && !get(path).get("operation").isNull());
    return get(path).at("/operation/location").textValue();
  }

  void cancel(String job) throws IOException {
    Http.send("PATCH", restPort, "/jobs/" + job, "");
    awaitEnd(job);
  }

  void awaitEnd(String job) {
    Waits.until("the job's end", () -> get("/jobs/" + job).path("end-time").asLong() > 0);
  }

  void awaitTaskManagers(int count) {
    Waits.until(
        count + " TaskManagers", () -> get("/overview").path("taskmanagers").asInt(-1) == count);
  }

  void awaitRunning(String job) {
    Waits.until(
        "running tasks",
        () -> {
          JsonNode vertex = get("/jobs/" + job).at("/vertices/0");
          return vertex.at("/tasks/RUNNING").asInt() == vertex.path("parallelism").asInt(-1);
        });
  }

  boolean hasTasks(String job, Node taskManager) throws IOException {
    String vertex = get("/jobs/" + job).at("/vertices/0/id").asText();
    return get("/jobs/" + job + "/vertices/" + vertex)
        .findValuesAsText("taskmanager-id")
        .contains(taskManager.toString());
  }

  JsonNode get(String path) throws IOException {
    return json.readTree(Http.get(restPort, path));
  }
}
