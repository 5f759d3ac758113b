package io.walpress.cli;

import picocli.CommandLine.Command;

@Command(
    name = "ingest",
    description = "Writes to a raw topic, which is created if it is missing.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {IngestPostgresCommand.class, IngestWalCommand.class, IngestLinesCommand.class})
final class IngestCommand {}
