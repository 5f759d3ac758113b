package io.walpress.cli;

import io.walpress.options.Conventions;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.core.config.Configurator;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExecutionException;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

/** The root command. */
@Command(
    name = "walpress",
    description = "Keeps logs in Kafka, or in files, at a fraction of their size.",
    synopsisSubcommandLabel = "COMMAND",
    footer =
        "%nEvery option can also come from the environment: WALPRESS_BOOTSTRAP_SERVER stands for"
            + " --bootstrap-server.")
public final class Walpress {
  /** The commands, in the order that help lists them. */
  private static final List<Class<?>> COMMANDS =
      List.of(
          // Pipelines.
          DemoCommand.class,
          LocalCommand.class,
          RunCommand.class,

          // Topics.
          IngestCommand.class,
          ReplayCommand.class,
          RestoreCommand.class,
          StatusCommand.class,
          VerifyCommand.class,
          TrimCommand.class,
          ExportCommand.class,

          // Files.
          CompressCommand.class,
          DecompressCommand.class,
          InspectCommand.class,
          EstimateCommand.class,
          DictionaryCommand.class,

          // The rest.
          CompletionCommand.class);

  @Option(
      names = {"-v", "--verbose"},
      scope = ScopeType.INHERIT,
      description = "Say more on stderr, with Kafka's and Flink's warnings and stack traces.")
  boolean verbose;

  @Option(
      names = {"-h", "--help"},
      scope = ScopeType.INHERIT,
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  @Option(names = "--version", versionHelp = true, description = "Show the version.")
  boolean version;

  private Walpress() {}

  public static void main(String[] args) {
    LeanHeap.startIfAsked();
    System.exit(run(Streams.ofProcess(), args));
  }

  /** Runs one command line, and returns its exit code. */
  static int run(Streams streams, String... args) {
    // Reading a command's options loads the classes behind them, so a named one goes alone.
    List<Class<?>> named =
        COMMANDS.stream()
            .filter(
                type -> args.length > 0 && type.getAnnotation(Command.class).name().equals(args[0]))
            .toList();
    return run(streams, named.isEmpty() ? COMMANDS : named, args);
  }

  static int run(Streams streams, List<Class<?>> commands, String... args) {
    CommandLine root = commandLine(streams, commands);
    Walpress options = root.getCommand();
    CommandLine chosen = root;
    try {
      ParseResult parsed = root.parseArgs(args.length == 0 ? new String[] {"--help"} : args);
      List<CommandLine> path = parsed.asCommandLineList();
      chosen = path.getLast();
      if (options.verbose) {
        Verbose.enable();
      }
      return root.getExecutionStrategy().execute(parsed);
    } catch (ParameterException e) {
      return Failures.reportUsage(e, streams);
    } catch (RuntimeException | Error e) {
      Throwable failure =
          e instanceof ExecutionException ? Objects.requireNonNullElse(e.getCause(), e) : e;
      return Failures.report(failure, chosen.getCommandSpec(), streams, options.verbose);
    } finally {
      root.getOut().flush();
      streams.err().flush();
    }
  }

  /** Every command, ready to parse. */
  static CommandLine commandLine(Streams streams) {
    return commandLine(streams, COMMANDS);
  }

  private static CommandLine commandLine(Streams streams, List<Class<?>> commands) {
    CommandLine root = new CommandLine(new Walpress(), new Factory(streams));
    commands.forEach(root::addSubcommand);
    String version = Walpress.class.getPackage().getImplementationVersion();
    root.getCommandSpec().version("walpress " + Objects.requireNonNullElse(version, "unpackaged"));
    return Conventions.apply(root, streams.environment())
        .setUsageHelpWidth(100)
        .setColorScheme(
            CommandLine.Help.defaultColorScheme(streams.outIsTerminal() ? Ansi.AUTO : Ansi.OFF))
        .setOut(new PrintWriter(streams.out(), true, StandardCharsets.UTF_8))
        .setErr(streams.err());
  }

  /** Hands the streams to the commands and mixins that ask for them. */
  private record Factory(Streams streams) implements CommandLine.IFactory {
    @Override
    public <K> K create(Class<K> type) throws Exception {
      try {
        return type.getDeclaredConstructor(Streams.class).newInstance(streams);
      } catch (NoSuchMethodException e) {
        return CommandLine.defaultFactory().create(type);
      }
    }
  }

  /** A class of its own, because Log4j takes longer to start than a file command to finish. */
  private static final class Verbose {
    private Verbose() {}

    static void enable() {
      Configurator.setRootLevel(Level.WARN);
      Configurator.setLevel("io.walpress", Level.DEBUG);
    }
  }
}
