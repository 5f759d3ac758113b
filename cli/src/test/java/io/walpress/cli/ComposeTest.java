package io.walpress.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.walpress.job.JobMain;
import io.walpress.options.Conventions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.yaml.snakeyaml.Yaml;
import picocli.CommandLine;

/** What can be checked of docker-compose.yml without Docker. */
class ComposeTest {
  private final JsonNode services;

  ComposeTest() throws IOException {
    Object compose = new Yaml().load(Files.readString(Path.of("../docker-compose.yml")));
    services = new ObjectMapper().valueToTree(compose).get("services");
  }

  @Test
  void everyCommandLineOfOursParses() {
    List<String> parsed = new ArrayList<>();
    for (Map.Entry<String, JsonNode> service : services.properties()) {
      String command = service.getValue().path("command").asText();
      if (service.getValue().at("/build/target").asText().equals("walpress")) {
        Outcome.of(
            new byte[0], Map.of(), "", streams -> parse(Walpress.commandLine(streams), command));
        parsed.add(service.getKey());
      } else if (command.contains("walpress-job.jar")) {
        parse(
            Conventions.apply(new CommandLine(JobMain.class), Map.of()),
            command.replaceFirst(".*\\.jar ", ""));
        parsed.add(service.getKey());
      }
    }
    assertThat(parsed).containsExactlyInAnyOrder("ingest", "job", "replay");
  }

  private static int parse(CommandLine parser, String command) {
    return parser.parseArgs(command.split(" ")).errors().size();
  }

  @Test
  void portsAreOnLoopbackImagesArePinnedAndMountedFilesExist() {
    for (JsonNode service : services) {
      service.path("ports").forEach(port -> assertThat(port.asText()).startsWith("127.0.0.1:"));
      if (!service.has("build")) {
        assertThat(service.get("image").asText()).matches(".+:v?\\d+(\\.\\d+)+");
      }
      for (JsonNode volume : service.path("volumes")) {
        if (volume.asText().startsWith("./")) {
          assertThat(Path.of("..", volume.asText().replaceFirst(":.*", ""))).exists();
        }
      }
    }
  }
}
