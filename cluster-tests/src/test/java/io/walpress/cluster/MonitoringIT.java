package io.walpress.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.walpress.embedded.EmbeddedKafka;
import io.walpress.embedded.EmbeddedPostgres;
import io.walpress.embedded.PostgresSandbox;
import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.yaml.snakeyaml.Yaml;

/**
 * The services of docker-compose.yml as processes, less Grafana, with that file's command lines and
 * Flink settings. It needs prometheus and pgbench on the PATH; deploy/check runs it.
 */
@Tag("long")
class MonitoringIT {
  private static final Path DEPLOY = Processes.ROOT.resolve("deploy");
  private static final int PROMETHEUS_PORT = 9090;

  private final ObjectMapper json = new ObjectMapper();

  /** What stands here for a name in those files. */
  private final Map<String, String> local =
      new HashMap<>(
          Map.of(
              "0.0.0.0", "127.0.0.1",
              "kafka:19092", "127.0.0.1:19092",
              "ingest:9400", "127.0.0.1:9400",
              "jobmanager:9249", "127.0.0.1:9249",
              "taskmanager1:9249", "127.0.0.1:9250",
              "taskmanager2:9249", "127.0.0.1:9251",
              "port: 9249", "port: 9249-9251",
              "alerts.yml", DEPLOY.resolve("alerts.yml").toString(),
              "/opt/walpress-job.jar", Processes.JOB_JAR.toString()));

  private JsonNode services;

  @Test
  @Timeout(value = 15, unit = TimeUnit.MINUTES)
  void everyQueryOfTheDashboardHasDataAndNoAlertIsRaised() throws Exception {
    assumeTrue(
        NetworkInterface.networkInterfaces()
            .flatMap(NetworkInterface::inetAddresses)
            .allMatch(InetAddress::isLoopbackAddress),
        "Flink's reporter listens on every interface, so this wants a network of its own");
    Object compose =
        new Yaml().load(Files.readString(Processes.ROOT.resolve("docker-compose.yml")));
    services = json.valueToTree(compose).get("services");
    Processes processes = new Processes("monitoring");
    try (EmbeddedKafka _ = EmbeddedKafka.start(processes.dir().resolve("kafka"), 19092);
        PostgresSandbox sandbox = PostgresSandbox.bundled(processes.dir());
        processes) {
      Node replay = start(processes, sandbox.create(16).start());

      List<String> queries =
          json.readTree(DEPLOY.resolve("grafana/dashboards/walpress.json").toFile())
              .findValuesAsText("expr");
      assertThat(queries).hasSizeGreaterThan(15);
      for (String query : queries) {
        String filled = query.replace("$topic", ".*").replace("$__rate_interval", "20s");
        Waits.until(query, () -> !query(filled).isEmpty());
        System.out.println(query + " = " + query(filled).findValues("value"));
      }
      Pattern.compile("walpress_\\w+")
          .matcher(Files.readString(DEPLOY.resolve("alerts.yml")))
          .results()
          .forEach(name -> Waits.until(name.group(), () -> !query(name.group()).isEmpty()));
      assertThat(query("up == 1")).hasSize(4);
      Waits.until("no alert, pending or firing", () -> query("ALERTS").isEmpty());
      Waits.until("replayed commits", () -> replay.log().contains("rmgr=Transaction"));
    }
  }

  /** Starts the rest, and returns the replay service. */
  private Node start(Processes processes, EmbeddedPostgres postgres) throws IOException {
    local.put("postgres:5432", "127.0.0.1:" + postgres.port());
    Path config =
        processes.write(
            "prometheus.yml", localized(Files.readString(DEPLOY.resolve("prometheus.yml"))));
    String listen = "--web.listen-address=127.0.0.1:" + PROMETHEUS_PORT;
    processes
        .node(
            "prometheus",
            List.of("prometheus", "--config.file=" + config, "--storage.tsdb.path=samples", listen))
        .start();
    String reporter =
        localized(services.at("/jobmanager/environment/FLINK_PROPERTIES").asText())
            .replaceAll("(?m)^(?!metrics).*\n", "");
    Flink flink = new Flink(processes, 2, reporter);

    processes.walpress("ingest", command("ingest")).with("PGPASSWORD", postgres.password()).start();
    Waits.until("ingest", () -> !query("walpress_ingest_connected == 1").isEmpty());
    processes
        .node("load", List.of("sh", "-c", services.at("/load/command/2").asText()))
        .with("PGHOST", "127.0.0.1")
        .with("PGPORT", String.valueOf(postgres.port()))
        .with("PGUSER", "postgres")
        .with("PGPASSWORD", postgres.password())
        .start();
    flink.awaitTaskManagers(2);
    List<String> job = command("job");
    Node client = flink.client(job.subList(1, job.size())).start();
    Waits.until(
        "the job",
        () -> {
          // As its restart policy says.
          if (!client.isAlive()) {
            client.start();
          }
          return client.log().contains("Job has been submitted");
        });
    return processes.walpress("replay", command("replay")).start();
  }

  private List<String> command(String service) {
    return List.of(localized(services.get(service).get("command").asText()).split(" "));
  }

  private String localized(String text) {
    for (Map.Entry<String, String> name : local.entrySet()) {
      text = text.replace(name.getKey(), name.getValue());
    }
    return text;
  }

  private JsonNode query(String query) throws IOException {
    String path = "/api/v1/query?query=" + URLEncoder.encode(query, UTF_8);
    JsonNode answer = json.readTree(Http.get(PROMETHEUS_PORT, path));
    assertThat(answer.path("status").asText()).as(answer::toString).isEqualTo("success");
    return answer.at("/data/result");
  }
}
