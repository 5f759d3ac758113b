package io.walpress.cli;

import static java.util.Objects.requireNonNullElse;

import io.walpress.archive.WalArchive;
import io.walpress.codec.WalpressException;
import io.walpress.frame.LogRecord;
import io.walpress.options.Conventions;
import io.walpress.options.Moment;
import io.walpress.seek.LogReader;
import io.walpress.seek.OutsideLogException;
import io.walpress.seek.Scan;
import io.walpress.seek.StoredLog;
import io.walpress.topics.Logs;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.ToLongBiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The mixin that names a place in a log. */
final class PositionOptions {
  /** A place in one partition, and the offsets that the partition held when it was found. */
  record Position(TopicPartition partition, long offset, Logs.Range range) {}

  private static final List<String> PLACES = List.of("--offset", "--time", "--lsn");

  private final Streams streams;

  @Spec(Spec.Target.MIXEE)
  private CommandSpec command;

  @Option(names = "--partition", paramLabel = "P", description = "Only this partition.")
  private @Nullable Integer partition;

  @Option(names = "--offset", paramLabel = "N", description = "At this offset.")
  private @Nullable Long offset;

  @Option(
      names = "--time",
      paramLabel = "TIME",
      description =
          "At the first record from this time on: ISO 8601, PostgreSQL's form, or epoch"
              + " milliseconds.")
  private @Nullable Moment time;

  @Option(
      names = "--lsn",
      paramLabel = "LSN",
      converter = LsnConverter.class,
      description = "At this place in PostgreSQL's WAL, such as 0/16B3748.")
  private @Nullable Long lsn;

  PositionOptions(Streams streams) {
    this.streams = streams;
  }

  boolean isGiven() {
    long given = Stream.of(offset(), time(), lsn()).filter(Objects::nonNull).count();
    if (given > 1) {
      throw new WalpressException("give only one of --offset, --time and --lsn");
    }
    return given == 1;
  }

  private @Nullable Long offset() {
    return Conventions.isOutranked(command, "--offset", PLACES) ? null : offset;
  }

  @Nullable Long lsn() {
    return Conventions.isOutranked(command, "--lsn", PLACES) ? null : lsn;
  }

  @Nullable Moment time() {
    return Conventions.isOutranked(command, "--time", PLACES) ? null : time;
  }

  /**
   * The place in each partition. With no option that is the start; for a time past all records, the
   * end.
   *
   * @param allowTrimmed whether an offset before the start is no error
   * @param offsetOfLsn what an LSN stands for in a refreshed archive
   */
  List<Position> resolve(
      LogReader reader,
      String topic,
      boolean allowTrimmed,
      ToLongBiFunction<WalArchive, Long> offsetOfLsn) {
    StoredLog log = reader.log(topic);
    Long offset = offset();
    Moment time = time();
    Long lsn = lsn();
    if (isGiven() && lsn != null) {
      TopicPartition only = log.partition(requireNonNullElse(partition, 0));
      try (WalArchive archive = new WalArchive(reader.logs(), topic)) {
        return List.of(
            new Position(only, offsetOfLsn.applyAsLong(archive.refresh(), lsn), log.range(0)));
      }
    }
    List<TopicPartition> partitions =
        partition != null
            ? List.of(log.partition(partition))
            : IntStream.range(0, log.partitions()).mapToObj(log::partition).toList();
    if (offset != null && partitions.size() > 1) {
      throw new WalpressException(
          topic + " has " + partitions.size() + " partitions, so --offset needs --partition");
    }
    if (time != null && time.assumedZone() != null) {
      streams.err().println("Taking --time in " + time.assumedZone() + ": " + time.instant());
    }
    List<Position> positions = new ArrayList<>();
    for (TopicPartition each : partitions) {
      Logs.Range range = log.range(each.partition());
      if (offset != null && (offset < (allowTrimmed ? 0 : range.start()) || offset > range.end())) {
        throw new OutsideLogException(each, offset, range.start(), range.end());
      }
      positions.add(new Position(each, offsetIn(reader, each, range), range));
    }
    return List.copyOf(positions);
  }

  private long offsetIn(LogReader reader, TopicPartition each, Logs.Range range) {
    Moment time = time();
    if (time != null) {
      LogRecord first = Scan.firstAtOrAfter(reader, each, time.millis());
      return first == null ? range.end() : first.offset();
    }
    return requireNonNullElse(offset(), range.start());
  }
}
