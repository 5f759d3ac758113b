package io.walpress.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.walpress.frame.LogRecord;
import io.walpress.job.TestJobs;
import io.walpress.seek.LogReader;
import io.walpress.topics.KafkaLogs;
import io.walpress.topics.SecuredKafka;
import io.walpress.topics.SecuredKafka.Role;
import io.walpress.topics.TestKafka;
import io.walpress.topics.TopicSetup;
import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The job jar under Flink's own client, in one TaskManager that lives on, on a secured Kafka. */
class JobJarIT {
  private static final TopicPartition PARTITION = new TopicPartition("events", 1);
  private static final Pattern SAVEPOINT = Pattern.compile("Savepoint completed. Path: (\\S+)");

  private final List<LogRecord> written = new ArrayList<>();
  private SecuredKafka kafka;
  private Flink flink;
  private Path login;

  @Test
  void jarLeavesFlinkAndLoggingToTheCluster() throws IOException {
    try (JarFile jar = new JarFile(Processes.JOB_JAR.toFile())) {
      assertThat(jar.getEntry("io/walpress/job/JobMain.class")).isNotNull();
      assertThat(jar.stream().map(JarEntry::getName))
          .filteredOn(
              name -> name.matches("(org/(apache/(flink/runtime|logging)|slf4j)|kafka)/.*class"))
          .isEmpty();
    }
  }

  @Test
  void jarHoldsNoClassThatJava17CannotLoad() throws IOException {
    try (JarFile jar = new JarFile(Processes.JOB_JAR.toFile())) {
      assertThat(jar.stream().filter(entry -> entry.getName().matches("(?!META-INF/).*\\.class")))
          .isNotEmpty()
          .allSatisfy(entry ->
              assertThat(
                      ClassFile.of().parse(jar.getInputStream(entry).readAllBytes()).majorVersion())
                  .as(entry.getName())
                  .isLessThanOrEqualTo(ClassFile.JAVA_17_VERSION));
    }
  }

  @Test
  @Timeout(value = 10, unit = TimeUnit.MINUTES)
  void jobIsRescaledAndRestartedWithoutLeakingSecretsOrClasses() throws Exception {
    try (Processes processes = new Processes("job-jar")) {
      flink = new Flink(processes, 1, "");
      kafka = new SecuredKafka(processes.dir());
      try (SecuredKafka _ = kafka;
          KafkaLogs logs = new KafkaLogs(kafka.cluster());
          LogReader reader = new LogReader(logs)) {
        new TopicSetup(logs).createIfMissing(PARTITION.topic(), 2);
        login = kafka.user(Role.JOB, PARTITION.topic());
        flink.awaitTaskManagers(1);

        // Each submission loads the native libraries and the SASL mechanism anew.
        String job = compressMore("lz4", "--parallelism", "1");
        String said = flink.client(List.of("stop", job)).run();
        String savepoint = SAVEPOINT.matcher(said).results().findAny().orElseThrow().group(1);
        job = compressMore("lz4", "--parallelism", "2", "--fromSavepoint", savepoint);
        flink.cancel(job);
        job = compressMore("zstd");
        assertThat(restAnswers(job)).contains("walpress").doesNotContain(SecuredKafka.SECRET);
        flink.cancel(job);

        assertThat(TestJobs.replay(reader, PARTITION, 0)).isEqualTo(written);
        assertThat(processes.logs())
            .contains("sasl.jaas.config")
            .doesNotContain(SecuredKafka.SECRET);
        for (Node server : List.of(flink.jobManager(), flink.taskManagers().get(0))) {
          Waits.until(server + " to let go of old jobs", () -> jobLoaders(processes, server) <= 1);
        }
      }
    }
  }

  /** Submits the job, and waits until it has made new records' raw copies needless. */
  private String compressMore(String codec, String... flinkOptions) throws Exception {
    List<LogRecord> more =
        LongStream.range(0, 1000).mapToObj(i -> Load.record(0, written.size() + i)).toList();
    TestKafka.produce(kafka.cluster(), PARTITION, more);
    written.addAll(more);
    List<String> options = new ArrayList<>(List.of("--client-config", login.toString()));
    options.addAll(List.of("--topic", PARTITION.topic(), "--codec", codec));
    options.addAll(List.of("--keep-raw", "0", "--linger", "100ms"));
    String job = flink.run(List.of(flinkOptions), options);
    TestJobs.awaitRawDeleted(kafka.cluster(), PARTITION);
    assertThat(flink.get("/jobs/" + job + "/exceptions").at("/exceptionHistory/entries")).isEmpty();
    return job;
  }

  /** What the web UI shows of the job and its cluster, less the logs. */
  private String restAnswers(String job) throws IOException {
    StringBuilder answers = new StringBuilder();
    for (String page :
        List.of("", "/config", "/plan", "/exceptions", "/checkpoints", "/jobmanager/config")) {
      answers.append(flink.get("/jobs/" + job + page));
    }
    for (String page : List.of("config", "environment", "thread-dump")) {
      answers.append(flink.get("/jobmanager/" + page));
    }
    return answers.append(flink.get("/taskmanagers/taskmanager0/thread-dump")).toString();
  }

  /** How many class loaders of jobs survive a full collection. */
  private static long jobLoaders(Processes processes, Node server) {
    List<String> command =
        List.of(
            Flink.JDK.resolve("bin/jcmd").toString(),
            String.valueOf(server.pid()),
            "GC.class_histogram");
    String histogram = processes.node("histogram" + System.nanoTime(), command).run();
    assertThat(histogram).contains("java.lang.String");
    return Pattern.compile("(\\d+) +\\d+ +\\S+\\.ChildFirstClassLoader\\s")
        .matcher(histogram)
        .results()
        .mapToLong(count -> Long.parseLong(count.group(1)))
        .sum();
  }
}
