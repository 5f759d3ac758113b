package io.walpress.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.walpress.archive.WalArchive;
import io.walpress.cli.PositionOptions.Position;
import io.walpress.codec.WalpressException;
import io.walpress.dictionary.Retirement;
import io.walpress.frame.Dictionary;
import io.walpress.keeper.Trimmer;
import io.walpress.options.ByteSize;
import io.walpress.seek.LogReader;
import io.walpress.seek.StoredLog;
import io.walpress.topics.KafkaLogs;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "trim",
    description = "Drops a log's history before a position, and the dictionaries that it needed.")
final class TrimCommand implements Callable<Integer> {
  private final Streams streams;

  @Mixin private TopicOptions topic;
  @Mixin private PositionOptions position;

  @Option(
      names = {"-y", "--yes"},
      description = "Do not ask first.")
  private boolean yes;

  TrimCommand(Streams streams) {
    this.streams = streams;
  }

  @Override
  public Integer call() throws IOException {
    if (!position.isGiven()) {
      throw new WalpressException("say where the log is to start, with --offset, --time or --lsn");
    }
    try (KafkaLogs logs = topic.connect();
        LogReader reader = new LogReader(logs);
        WalArchive archive = new WalArchive(logs, topic.name())) {
      StoredLog log = reader.log(topic.name());
      Trimmer trimmer = new Trimmer(logs, log);
      List<Trimmer.Plan> plans = new ArrayList<>();
      for (Position start :
          position.resolve(reader, log.topic(), true, WalArchive::offsetBeforeSegmentOf)) {
        int partition = start.partition().partition();
        // What is not compressed yet stays, however old it is.
        long limit =
            position.time() == null && position.lsn() == null
                ? Long.MAX_VALUE
                : trimmer.limit(partition);
        long offset = Math.min(start.offset(), limit);
        boolean atSegment = position.lsn() != null && offset == start.offset();
        if (!atSegment && partition == 0 && archive.refreshCatalog().isBound()) {
          // Recovery can use whole segments only.
          offset = archive.refresh().offsetBeforeSegmentsFrom(offset);
        }
        plans.add(trimmer.plan(partition, offset));
      }
      if (announce(plans) && !yes) {
        confirm();
      }
      plans.forEach(trimmer::execute);
      for (int id : Retirement.retireUnused(log)) {
        streams.err().println("Retired dictionary " + Dictionary.name(id) + ".");
      }
    }
    return 0;
  }

  /** Says what will go, and returns whether any record will. */
  private boolean announce(List<Trimmer.Plan> plans) {
    List<Trimmer.Plan> dropping =
        plans.stream().filter(plan -> plan.startOffset() > plan.oldStartOffset()).toList();
    for (Trimmer.Plan plan : dropping) {
      streams
          .err()
          .println(
              "%s-%d: dropping offsets %d to %d, which frees %s."
                  .formatted(
                      topic.name(),
                      plan.partition(),
                      plan.oldStartOffset(),
                      plan.startOffset() - 1,
                      ByteSize.format(plan.storedBytes())));
    }
    if (dropping.isEmpty()) {
      streams.err().println(topic.name() + " has no compressed records before that.");
    }
    return !dropping.isEmpty();
  }

  private void confirm() throws IOException {
    streams.err().print("This cannot be undone. Go on? [y/N] ");
    streams.err().flush();
    String answer = new BufferedReader(new InputStreamReader(streams.in(), UTF_8)).readLine();
    if (answer == null || !answer.strip().matches("(?i)y|yes")) {
      throw new WalpressException("nothing was dropped; --yes goes on without asking");
    }
  }
}
