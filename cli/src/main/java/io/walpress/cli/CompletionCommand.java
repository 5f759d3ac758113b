package io.walpress.cli;

import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.AutoComplete;
import picocli.CommandLine.Command;

@Command(
    name = "completion",
    description = {
      "Prints the completion script for bash and zsh.",
      "To use it: source <(walpress completion)"
    })
final class CompletionCommand implements Callable<Integer> {
  private final Streams streams;

  CompletionCommand(Streams streams) {
    this.streams = streams;
  }

  @Override
  public Integer call() throws IOException {
    streams.println(AutoComplete.bash("walpress", Walpress.commandLine(streams)));
    return 0;
  }
}
