package io.walpress.cli;

import static io.walpress.cli.Outcome.pipe;
import static io.walpress.cli.Outcome.run;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.walpress.codec.wal.WalSamples;
import io.walpress.frame.TestLogs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileCommandsTest {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final byte[] lines = TestLogs.lines(new Random(1), 300_000);
  @TempDir Path folder;
  private Path log;
  private Path packed;

  @BeforeEach
  void writeLog() throws IOException {
    log = Files.write(folder.resolve("@my \"app\".log"), lines);
    packed = Path.of(log + ".wp");
  }

  @Test
  void fileComesBackWithItsPermissionsAndTime() throws IOException {
    Files.setPosixFilePermissions(log, PosixFilePermissions.fromString("rw-r-----"));
    Files.setLastModifiedTime(log, FileTime.fromMillis(1_000_000_000_000L));
    Path back = folder.resolve("new/folder").resolve(log.getFileName());

    assertSilent(run("compress", log));
    assertSilent(run("decompress", "--output-dir", back.getParent(), packed));

    assertThat(back).hasBinaryContent(lines);
    assertThat(Files.getPosixFilePermissions(back)).isEqualTo(Files.getPosixFilePermissions(log));
    assertThat(Files.getLastModifiedTime(back)).isEqualTo(Files.getLastModifiedTime(log));
    assertThat(folder.toFile().list()).hasSize(3);
  }

  @Test
  void pipesWork() {
    assertThat(pipe(pipe(lines, "compress").bytes(), "decompress", "-").bytes()).isEqualTo(lines);
    assertThat(pipe(pipe(new byte[0], "compress").bytes(), "decompress").exitCode()).isZero();
  }

  @Test
  void commandLineOutranksAnOutputFolderFromTheEnvironment() {
    Path elsewhere = folder.resolve("elsewhere");
    Map<String, String> environment = Map.of("WALPRESS_OUTPUT_DIR", elsewhere.toString());
    byte[] none = new byte[0];

    assertSilent(Outcome.in(environment, none, "compress", "-o", packed, log));
    assertThat(Outcome.in(environment, none, "decompress", "-c", packed).bytes()).isEqualTo(lines);
    assertThat(Outcome.in(environment, none, "decompress", "--skip=0", packed).bytes())
        .isEqualTo(lines);
    assertThat(Outcome.in(environment, lines, "compress").bytes())
        .isEqualTo(pipe(lines, "compress").bytes());
    assertThat(elsewhere).doesNotExist();

    assertSilent(Outcome.in(environment, none, "compress", log));
    assertThat(elsewhere.resolve(packed.getFileName())).exists();
    assertFails(run("decompress", "--skip=1", "--output-dir", elsewhere, packed), "choose one");
  }

  @Test
  void nothingIsOverwrittenUnasked() throws IOException {
    Files.writeString(packed, "precious");
    assertFails(run("compress", log), "already exists; --force");
    assertThat(packed).hasContent("precious");
    assertSilent(run("compress", "--force", log));
    assertFails(run("decompress", packed), "already exists");
    assertFails(run("compress", "-f", "-o", log, log), "its own output");
    assertThat(log).hasBinaryContent(lines);
  }

  @Test
  void twoInputsOfOneNameDoNotShareAnOutputEvenByForce() throws IOException {
    Path twin = Files.createDirectory(folder.resolve("other")).resolve(log.getFileName());
    Files.writeString(twin, "other");
    assertFails(run("compress", "-f", "--output-dir", folder, log, twin), "is left out");
    assertThat(run("decompress", "-c", packed).bytes()).isEqualTo(lines);
  }

  @Test
  void badInputDoesNotStopTheOthers() {
    assertFails(run("compress", folder.resolve("missing"), log), "missing: no such file");
    assertThat(packed).exists();
    assertFails(run("compress", folder), "is a directory");
    assertFails(run("decompress", log), "does not end in .wp");
    assertFails(run("decompress", "-c", log), "not a walpress file");
    assertFails(run("compress", "--codec", "gzip", log), "there is no codec 'gzip'");
    assertFails(run("compress", "-c", log, log), "holds one input");
  }

  @Test
  void damagedFileLeavesNoOutputAndSparesTheOldOne() throws IOException {
    byte[] file = pipe(lines, "compress", "--boundary", "64k").bytes();
    Files.write(packed, Arrays.copyOf(file, file.length / 2));
    assertFails(run("decompress", "--force", packed), packed + ": it is cut short at position");
    assertFails(run("decompress", "--test", packed), "cut short");
    assertThat(log).hasBinaryContent(lines);
    assertThat(folder.toFile().list()).hasSize(2);
    Outcome listed = run("inspect", packed);
    assertFails(listed, "cut short");
    assertThat(listed.out()).contains("span ").doesNotContain("total");
  }

  @Test
  void partOfAFileGoesToStdout() {
    run("compress", "--boundary", "16KiB", log);
    assertThat(run("decompress", "--skip", "100k", "--length", "50", packed).bytes())
        .isEqualTo(Arrays.copyOfRange(lines, 102_400, 102_450));
    assertFails(run("decompress", "--skip", "1g", packed), "lies outside");
  }

  @Test
  void terminalGetsProgressButNoCompressedData() {
    Outcome shown = onTerminal("compress", log.toString());
    assertThat(shown.err()).contains("Compressing 100%", "compressed, ratio");
    assertFails(onTerminal("compress", "-c", log.toString()), "not for a terminal");
    assertFails(onTerminal("estimate"), "name a file");
  }

  @Test
  void inspectAccountsForEveryByte() throws IOException {
    run("compress", "--boundary", "128k", "--frame", "64k", "--codec", "lz4", log);
    List<String> rows = run("inspect", "--frames", "--json", packed).out().lines().toList();
    assertThat(rows).hasSize(3 + 5 + 1);
    assertThat(JSON.readTree(rows.get(0)).get("codec").asText()).isEqualTo("lz4");
    JsonNode total = JSON.readTree(rows.get(8));
    assertThat(total.get("source").asText()).isEqualTo(packed.toString());
    assertThat(total.get("originalBytes").asLong()).isEqualTo(lines.length);
    assertThat(total.get("storedBytes").asLong()).isEqualTo(Files.size(packed));
    assertThat(run("inspect", packed).out()).contains("3 spans").hasLineCount(2 + 3 + 1);
  }

  @Test
  void estimateGivesTheSizeThatCompressReachesAndWritesNothing() throws IOException {
    byte[] wal = Arrays.copyOf(WalSamples.POSTGRES_15.written(), 128 << 10);
    Files.write(log, wal);
    JsonNode estimate = JSON.readTree(run("estimate", "--json", folder).out());
    assertThat(estimate.at("/results/0/storedBytes").asInt())
        .isEqualTo(pipe(wal, "compress").bytes().length);
    assertThat(estimate.at("/sampledBytesByCodec/wal").asInt()).isEqualTo(wal.length);
    assertThat(folder.toFile().list()).hasSize(1);
    assertThat(pipe(wal, "estimate").out())
        .contains("codec wal", "zstd -3", "lz4", "█", "times smaller");
    assertFails(run("estimate"), "empty");
  }

  @Test
  void estimateSamplesAcrossAllFiles() throws IOException {
    Path many = Files.createDirectory(folder.resolve("many"));
    byte[] noise = new byte[20_000];
    new Random(2).nextBytes(noise);
    for (int i = 10; i < 50; i++) {
      Files.write(many.resolve("f" + i), i < 30 ? new byte[noise.length] : noise);
    }
    JsonNode estimate = JSON.readTree(run("estimate", "--json", "--sample", "200000", many).out());
    assertThat(estimate.get("inputBytes").asInt()).isEqualTo(800_000);
    assertThat(estimate.get("sampledBytes").asInt()).isEqualTo(200_000);
    assertThat(estimate.at("/results/0/storedBytes").asInt()).isBetween(400_000, 410_000);
  }

  @Test
  void trainedDictionaryShrinksAFileAndIsNeededToReadIt() throws IOException {
    Path dictionary = folder.resolve("d");
    Outcome trained =
        run("dictionary", "train", "-o", dictionary, "--codec", "zstd", "--boundary", "1KiB", log);
    assertThat(trained.out()).contains("for zstd", "the new one");
    assertSilent(
        run("compress", "--dictionary", dictionary, "--codec", "zstd", "--boundary", "1KiB", log));

    assertThat(Files.size(packed))
        .isLessThan(pipe(lines, "compress", "--codec=zstd", "--boundary=1k").bytes().length);
    assertThat(run("decompress", "-c", "--dictionary", dictionary, packed).bytes())
        .isEqualTo(lines);
    assertFails(run("decompress", "-c", packed), "name its file with --dictionary");
    assertFails(run("decompress", "-c", "--dictionary", log, packed), "not a walpress dictionary");
    assertFails(
        run("compress", "-c", "--dictionary", dictionary, "--codec", "lz4", log),
        "for zstd, not lz4");
    assertFails(run("dictionary", "train", "-o", dictionary, log), "already exists");
  }

  @Test
  void declinedDictionaryIsNotWritten() {
    assertFails(
        run("dictionary", "train", "-o", folder.resolve("d"), log), "no dictionary written");
    assertThat(folder.toFile().list()).hasSize(1);
    assertFails(run("dictionary"), "subcommand");
  }

  private static Outcome onTerminal(String... args) {
    return Outcome.of(new byte[0], Map.of(), "012", streams -> Walpress.run(streams, args));
  }

  private static void assertSilent(Outcome outcome) {
    assertThat(outcome.err() + outcome.out()).isEmpty();
    assertThat(outcome.exitCode()).isZero();
  }

  private static void assertFails(Outcome outcome, String message) {
    assertThat(outcome.err()).contains(message).hasLineCount(1);
    assertThat(outcome.exitCode()).isNotZero();
  }
}
