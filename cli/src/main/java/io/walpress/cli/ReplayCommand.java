package io.walpress.cli;

import io.walpress.archive.Lineage;
import io.walpress.archive.Lineages;
import io.walpress.archive.WalArchive;
import io.walpress.archive.WalReplay;
import io.walpress.cli.PositionOptions.Position;
import io.walpress.codec.WalpressException;
import io.walpress.codec.wal.WalAddress;
import io.walpress.frame.LogRecord;
import io.walpress.options.Moment;
import io.walpress.seek.Chunk;
import io.walpress.seek.LogReader;
import io.walpress.seek.Scan;
import io.walpress.seek.UnreadableException;
import io.walpress.topics.KafkaLogs;
import io.walpress.topics.UnavailableException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "replay", description = "Reads a log from any position.")
final class ReplayCommand implements Callable<Integer> {
  private static final Duration FOLLOW_WAIT = Duration.ofSeconds(1);

  enum Format {
    VALUE,
    JSON,
    WAL
  }

  private final Streams streams;

  @Mixin private TopicOptions topic;
  @Mixin private PositionOptions position;

  @Option(names = "--count", paramLabel = "N", description = "Stop after this many records.")
  private long count = Long.MAX_VALUE;

  @Option(names = "--follow", description = "Wait for new records at the end, rather than stop.")
  private boolean follow;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description =
          "value: each value and a newline (the default). json: whole records. wal: a line for each WAL record, in LSN order (the default with --lsn).")
  private @Nullable Format format;

  @Option(
      names = "--timeline",
      paramLabel = "N",
      description = "For WAL, follow this timeline's history. Default: the newest.")
  private @Nullable Integer timeline;

  @Option(
      names = "--to-topic",
      paramLabel = "TOPIC",
      description = "Write the records to this topic, which is created if it is missing.")
  private @Nullable String toTopic;

  @Option(
      names = "--skip-unreadable",
      description = "Report offsets that are damaged or missing and go on, rather than stop.")
  private boolean skipUnreadable;

  ReplayCommand(Streams streams) {
    this.streams = streams;
  }

  @Override
  public Integer call() throws IOException {
    if (count < 0) {
      throw new WalpressException("--count must not be negative");
    }
    try (KafkaLogs logs = topic.connect();
        LogReader reader = new LogReader(logs).decodingAhead()) {
      if (format == Format.WAL || (format == null && toTopic == null && position.lsn() != null)) {
        listWal(reader);
        return 0;
      }
      if (timeline != null && position.lsn() == null) {
        throw new WalpressException("--timeline needs --lsn or --format wal");
      }
      List<Position> positions = position.resolve(reader, topic.name(), false, this::offsetOfRun);
      Moment time = position.time();
      if (time != null
          && !follow
          && positions.stream().allMatch(p -> p.offset() >= p.range().end())) {
        throw new WalpressException(topic.name() + " has no record from " + time.instant() + " on");
      }
      try (RecordOutput output = output(logs, reader)) {
        if (follow) {
          follow(reader, positions, output);
        } else {
          for (Position each : positions) {
            readToEnd(reader, each, output);
          }
        }
        output.flush();
      }
    }
    return 0;
  }

  private long offsetOfRun(WalArchive archive, long lsn) {
    Lineage lineage = Lineages.holding(archive, timeline, lsn);
    // At the very end there is no run yet, only the one before.
    return lsn == lineage.endLsn()
        ? archive.reader().runAt(lineage, lsn - 1).offset() + 1
        : archive.reader().runAt(lineage, lsn).offset();
  }

  private void listWal(LogReader reader) throws IOException {
    if (toTopic != null || skipUnreadable) {
      throw new WalpressException(
          "--format wal goes with neither --to-topic nor --skip-unreadable");
    }
    Long lsn =
        position.isGiven() && position.lsn() == null ? lsnOfFirstRun(reader) : position.lsn();
    try (WalArchive archive = new WalArchive(reader.logs(), topic.name())) {
      Lineage lineage = Lineages.withWal(archive.refresh(), timeline);
      WalReplay replay =
          new WalReplay(archive, timeline, lsn == null ? lineage.stored().getFirst().start() : lsn);
      WalLines.print(replay, count, follow, streams);
    }
  }

  private Long lsnOfFirstRun(LogReader reader) {
    Position from = position.resolve(reader, topic.name(), false, this::offsetOfRun).getFirst();
    try (Scan scan = new Scan(reader, from.partition(), from.offset(), from.range().end())) {
      LogRecord record = scan.next();
      WalAddress address = record == null ? null : WalAddress.ofKey(record.key());
      if (address == null) {
        throw new WalpressException(topic.name() + " has no WAL at offset " + from.offset());
      }
      return address.lsn();
    }
  }

  private RecordOutput output(KafkaLogs logs, LogReader reader) throws IOException {
    if (toTopic != null) {
      return new TopicOutput(logs, reader.log(topic.name()), toTopic.strip());
    }
    return format == Format.JSON ? new JsonOutput(streams.out()) : new ValueOutput(streams.out());
  }

  private void readToEnd(LogReader reader, Position from, RecordOutput output) throws IOException {
    try (Scan scan = new Scan(reader, from.partition(), from.offset(), from.range().end())) {
      while (count > 0) {
        try {
          LogRecord record = scan.next();
          if (record == null) {
            return;
          }
          write(from.partition(), record, output);
        } catch (UnreadableException e) {
          scan.skipTo(skip(e));
        }
      }
    }
  }

  private void follow(LogReader reader, List<Position> positions, RecordOutput output)
      throws IOException {
    positions.forEach(from -> reader.seek(from.partition(), from.offset()));
    while (count > 0) {
      try {
        Chunk chunk = reader.poll(Duration.ZERO);
        if (chunk == null) {
          output.flush();
          chunk = reader.poll(FOLLOW_WAIT);
        }
        for (int i = 0; chunk != null && i < chunk.records().size() && count > 0; i++) {
          write(chunk.partition(), chunk.records().get(i), output);
        }
      } catch (UnreadableException e) {
        reader.seek(e.partition(), skip(e));
      } catch (UnavailableException e) {
        Failures.print(streams, e.getMessage() + "; will try again");
      }
    }
  }

  private void write(TopicPartition partition, LogRecord record, RecordOutput output)
      throws IOException {
    output.write(partition, record);
    count--;
  }

  /** Where to go on, if the user has allowed that. */
  private long skip(UnreadableException loss) {
    if (!skipUnreadable) {
      throw new WalpressException(loss.getMessage() + " (--skip-unreadable goes on)", loss);
    }
    Failures.print(streams, "skipping " + loss.getMessage());
    return loss.endOffset();
  }
}
