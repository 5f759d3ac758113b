package io.walpress.cli;

import picocli.CommandLine.Command;

@Command(
    name = "dictionary",
    description = "Works with dictionaries, which make short spans smaller.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {DictionaryListCommand.class, DictionaryTrainCommand.class})
final class DictionaryCommand {}
