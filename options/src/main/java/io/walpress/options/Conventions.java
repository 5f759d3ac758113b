package io.walpress.options;

import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** How every walpress command line is read. */
public final class Conventions {
  private Conventions() {}

  /**
   * Lets the command, and the subcommands that it has by now, take {@link ByteSize}, {@link Moment}
   * and {@link Duration} options, and take any option from the environment.
   */
  public static CommandLine apply(CommandLine command, Map<String, String> environment) {
    return command
        .registerConverter(ByteSize.class, ByteSize::parse)
        .registerConverter(Duration.class, Durations::parse)
        .registerConverter(Moment.class, text -> Moment.parse(text, ZoneId.systemDefault()))
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExpandAtFiles(false)
        .setDefaultValueProvider(argument -> valueOf(argument, environment));
  }

  /**
   * The variable that stands for an option: {@code WALPRESS_OUTPUT_DIR} for {@code --output-dir}.
   */
  public static String variable(OptionSpec option) {
    String name = option.longestName().replaceFirst("^-+", "");
    return "WALPRESS_" + name.replace('-', '_').toUpperCase(Locale.ROOT);
  }

  /** Whether the command line has the option, and not just the environment. */
  public static boolean isTyped(CommandSpec command, String option) {
    return command.commandLine().getParseResult().hasMatchedOption(option);
  }

  /** Whether the command line has not this option, but another of those that exclude each other. */
  public static boolean isOutranked(CommandSpec command, String option, List<String> exclusive) {
    return !isTyped(command, option)
        && exclusive.stream().anyMatch(other -> isTyped(command, other));
  }

  private static @Nullable String valueOf(ArgSpec argument, Map<String, String> environment) {
    // Images often set WALPRESS_VERSION, and do not mean --version by it.
    if (!(argument instanceof OptionSpec option) || option.usageHelp() || option.versionHelp()) {
      return null;
    }
    String value = environment.getOrDefault(variable(option), "");
    if (value.isEmpty()) {
      return null;
    }
    if (option.typeInfo().isBoolean()) {
      return switch (value.toLowerCase(Locale.ROOT)) {
        case "1", "yes", "on" -> "true";
        case "0", "no", "off" -> "false";
        default -> value;
      };
    }
    // picocli would expand ${...} in a default.
    return value.replace("$", "$$");
  }
}
