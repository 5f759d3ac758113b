package io.walpress.cli;

import io.walpress.catalog.DictionaryStore;
import io.walpress.codec.Codecs;
import io.walpress.dictionary.Decision;
import io.walpress.dictionary.Retirement;
import io.walpress.dictionary.TopicTrainer;
import io.walpress.dictionary.Training;
import io.walpress.frame.Dictionary;
import io.walpress.options.ByteSize;
import io.walpress.seek.StoredLog;
import io.walpress.topics.KafkaLogs;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "list", description = "Shows a topic's dictionaries, and the latest decisions.")
final class DictionaryListCommand implements Callable<Integer> {
  private static final String KEPT = "%-10s %-6s %10s  %-20s  %s";
  private static final String DECIDED = "%-20s  %-8s %9s %9s %9s %9s %9s  %s";

  record Kept(String name, String codec, int bytes, long time, String state) {}

  record Report(String topic, List<Kept> dictionaries, List<Training> trainings) {}

  private final Streams streams;

  @Mixin private TopicOptions topic;

  @Option(names = "--json", description = "Print JSON.")
  private boolean json;

  DictionaryListCommand(Streams streams) {
    this.streams = streams;
  }

  @Override
  public Integer call() throws IOException {
    try (KafkaLogs logs = topic.connect()) {
      StoredLog log = new StoredLog(logs, topic.name());
      log.partitions();
      Report report = new Report(log.topic(), kept(log), TopicTrainer.trainings(log));
      if (json) {
        Json.print(streams, report);
      } else {
        print(report);
      }
    }
    return 0;
  }

  private static List<Kept> kept(StoredLog log) {
    DictionaryStore store = log.dictionaries().refresh();
    log.catalog().refresh();
    List<Kept> kept = new ArrayList<>();
    for (DictionaryStore.Adoption each : store.adoptions()) {
      String state =
          each.equals(store.current())
              ? "current"
              : Retirement.isNeeded(log.catalog(), each.id()) ? "needed" : "unused";
      String codec = Codecs.byId(each.codecId()).name();
      kept.add(new Kept(Dictionary.name(each.id()), codec, each.bytes(), each.time(), state));
    }
    return kept;
  }

  private void print(Report report) throws IOException {
    streams.println(
        report.dictionaries.isEmpty()
            ? report.topic + " has no dictionary."
            : KEPT.formatted("dictionary", "codec", "size", "adopted", "state"));
    for (Kept kept : report.dictionaries) {
      streams.println(
          KEPT.formatted(
              kept.name, kept.codec, ByteSize.format(kept.bytes), time(kept.time), kept.state));
    }
    if (!report.trainings.isEmpty()) {
      streams.println(
          "\n"
              + DECIDED.formatted(
                  "decided", "adopted", "span", "tested", "none", "current", "new", "why"));
    }
    for (Training training : report.trainings) {
      Decision.Figures figures = training.decision().figures();
      streams.println(
          DECIDED.formatted(
              time(training.time()),
              Objects.requireNonNullElse(training.dictionary(), "no"),
              ByteSize.format(figures.spanBytes()),
              ByteSize.format(figures.testBytes()),
              ByteSize.format(figures.withNone()),
              ByteSize.format(figures.withCurrent()),
              ByteSize.format(figures.withCandidate()),
              training.decision().reason()));
    }
  }

  private static Instant time(long millis) {
    return Instant.ofEpochSecond(millis / 1000);
  }
}
