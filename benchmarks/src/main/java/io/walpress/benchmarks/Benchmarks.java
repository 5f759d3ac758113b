package io.walpress.benchmarks;

import io.walpress.codec.WalpressException;
import io.walpress.options.Conventions;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The benchmarks' one command. */
@Command(
    name = "benchmarks/run",
    description = "Measures walpress beside its peers, and prints Markdown.")
public final class Benchmarks implements Callable<Integer> {
  private static final Map<String, Benchmark> ALL = new LinkedHashMap<>();

  static {
    ALL.put("wal", CodecBenchmark::wal);
    ALL.put("events", CodecBenchmark::events);
    ALL.put("libraries", LibraryBenchmark::run);
    ALL.put("dictionaries", DictionaryBenchmark::run);
    ALL.put("files", FileBenchmark::run);
    ALL.put("topics", TopicSizeBenchmark::run);
    ALL.put("job", JobBenchmark::run);
    ALL.put("retraining", JobBenchmark::retraining);
    ALL.put("reading", ReadBenchmark::run);
    ALL.put("memory", MemoryBenchmark::run);
    ALL.put("restore", RestoreBenchmark::run);
    ALL.put("pgbench", PgbenchBenchmark::run);
  }

  @Parameters(
      paramLabel = "NAME",
      completionCandidates = Names.class,
      description = "Any of ${COMPLETION-CANDIDATES}. Default: all.")
  private List<String> names = new ArrayList<>();

  @Mixin private Setup setup;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  public static void main(String[] args) {
    System.exit(
        Conventions.apply(new CommandLine(new Benchmarks()), System.getenv()).execute(args));
  }

  @Override
  public Integer call() throws Exception {
    try {
      for (String name : names) {
        if (!ALL.containsKey(name)) {
          throw new WalpressException(
              "there is no benchmark '" + name + "'; choose from " + ALL.keySet());
        }
      }
      setup.print(
          "Java %s on %s %s, %d cores."
              .formatted(
                  Runtime.version(),
                  System.getProperty("os.name"),
                  System.getProperty("os.arch"),
                  Runtime.getRuntime().availableProcessors()));
      for (String name : names.isEmpty() ? ALL.keySet() : names) {
        setup.print("## " + name);
        Objects.requireNonNull(ALL.get(name)).run(setup);
      }
      return 0;
    } catch (WalpressException e) {
      System.err.println("benchmarks: " + e.getMessage());
      return 1;
    }
  }

  static final class Names implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return ALL.keySet().iterator();
    }
  }
}
