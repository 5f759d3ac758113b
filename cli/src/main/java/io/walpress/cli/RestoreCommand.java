package io.walpress.cli;

import io.walpress.archive.Export;
import io.walpress.archive.WalFileName;
import io.walpress.options.ByteSize;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "restore",
    description = "Gives back one WAL file, byte for byte: PostgreSQL's restore_command.",
    footer = {
      "%n  restore_command = 'walpress restore --topic T %%f %%p'",
      "%nExit 1 means that the file is proven absent. Every failure exits above 125, which stops a recovery instead of ending it."
    },
    exitCodeOnInvalidInput = RestoreCommand.FAILED,
    exitCodeOnExecutionException = RestoreCommand.FAILED)
final class RestoreCommand implements Callable<Integer> {
  static final int ABSENT = 1;
  static final int FAILED = 126;

  /**
   * A JVM that cannot start exits 1, and one that only prints its version 0. So under the launcher
   * this is added to the two verdicts, and it takes any other code for a failure.
   */
  private static final int VERDICT_BASE = 100;

  /** Set by the launcher: "plain", or the spool of a process that serves later calls too. */
  private static final String LAUNCH = "WALPRESS_RESTORE_LAUNCH";

  private final Streams streams;

  @Mixin TopicOptions topic;

  @Option(
      names = "--timeout",
      paramLabel = "TIME",
      description =
          "Give up when Kafka has been out of reach this long, such as 30s. Default: never.")
  @Nullable Duration timeout;

  @Option(
      names = "--prefetch",
      paramLabel = "SIZE",
      description =
          "How much WAL to keep ready on disk for later calls; 0 for none. Default: 512MiB.")
  ByteSize prefetch = new ByteSize(512 << 20);

  @Parameters(index = "0", paramLabel = "NAME", description = "The file's name: PostgreSQL's %%f.")
  String name;

  @Parameters(index = "1", paramLabel = "PATH", description = "Where to put it: PostgreSQL's %%p.")
  Path path;

  RestoreCommand(Streams streams) {
    this.streams = streams;
  }

  @Override
  public Integer call() throws IOException {
    WalFileName file = WalFileName.parse(name);
    String launch = streams.environment().get(LAUNCH);
    try (Recovery recovery = new Recovery(topic.cluster(), topic.name(), timeout)) {
      if (launch != null && !launch.equals("plain")) {
        new RestoreServer(streams, topic, recovery, Path.of(launch), prefetch.bytes()).run();
        return FAILED;
      }
      boolean found =
          recovery.patiently(() -> deliver(recovery, file), line -> Failures.print(streams, line));
      return (launch == null ? 0 : VERDICT_BASE) + (found ? 0 : ABSENT);
    }
  }

  private boolean deliver(Recovery recovery, WalFileName file) throws IOException {
    Export.Content content = recovery.find(file, path, null);
    if (content != null) {
      try (OutputFile output = new OutputFile(path, true)) {
        content.writeTo(output.stream());
        output.commit();
      }
    }
    return content != null;
  }
}
