package io.walpress.simulation;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.walpress.archive.ArchiveCatalog;
import io.walpress.archive.Identity;
import io.walpress.archive.LsnRange;
import io.walpress.archive.Restorer;
import io.walpress.archive.WalArchive;
import io.walpress.archive.WalFileName;
import io.walpress.catalog.Catalog;
import io.walpress.catalog.Claim;
import io.walpress.catalog.DictionaryStore;
import io.walpress.catalog.Gap;
import io.walpress.catalog.Mark;
import io.walpress.catalog.Trim;
import io.walpress.catalog.WalExtent;
import io.walpress.codec.Codecs;
import io.walpress.codec.TooNewException;
import io.walpress.codec.wal.WalAddress;
import io.walpress.dictionary.Decision;
import io.walpress.dictionary.Decision.Verdict;
import io.walpress.dictionary.TopicTrainer;
import io.walpress.dictionary.Training;
import io.walpress.frame.Dictionary;
import io.walpress.frame.LogRecord;
import io.walpress.seek.StoredLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** One stored example of each kind of record, which fails a change to both writer and reader. */
class StoredRecordsTest {
  private static final long TIME = 1_772_366_400_000L;
  private static final int MIB = 1 << 20;
  private static final Dictionary DICTIONARY =
      Dictionary.of(Codecs.ZSTD, "some content 2".getBytes(UTF_8));

  private final MemoryKafka kafka = new MemoryKafka(new Random(1), 1, () -> {});
  private final StoredLog log = new StoredLog(kafka, "log");
  private final Catalog catalog = log.catalog();
  private final DictionaryStore dictionaries = log.dictionaries();
  @AutoClose private final WalArchive archive = new WalArchive(kafka, "log");

  @BeforeEach
  void load() throws IOException {
    // The run follows the mark.
    kafka.partition(new TopicPartition("log", 0)).end = 9000;
    for (String line : Files.readAllLines(Path.of("src/test/resources/format-1-records.txt"))) {
      if (!line.isEmpty() && !line.startsWith("#")) {
        String[] words = line.split(" ", -1);
        kafka
            .partition(new TopicPartition(words[0], 0))
            .append(HexFormat.of().parseHex(words[1]), HexFormat.of().parseHex(words[2]));
      }
    }
    catalog.refresh();
    dictionaries.refresh();
    archive.refresh();
  }

  @Test
  void catalogEntries() {
    assertThat(catalog.mark(0))
        .isEqualTo(
            new Mark(
                77,
                5,
                9000,
                new Mark.LastFrame(139, 0x1c291ca3, 9),
                TIME,
                new Mark.Totals(8000, 700_000, 60_000, 30),
                List.of(new WalExtent(2, 5 * MIB + 16, 5 * MIB + 316, 9000, List.of(8990L))),
                List.of(new Mark.Passed(8500, TIME + 1), new Mark.Passed(9000, TIME + 2))));
    assertThat(catalog.table().get(Mark.KIND, 0, catalog.mark(0).block(), "9f3a")).isNotNull();
    assertThat(catalog.table().values(WalExtent.KIND, 0))
        .containsExactly(new WalExtent(1, 3 * MIB, 5 * MIB, 208, List.of(200L, 204L)));
    assertThat(catalog.gaps(0)).containsExactly(new Gap(300, 400));
    assertThat(catalog.trim(0)).isEqualTo(new Trim(150, 12));
    assertThat(catalog.table().values(Claim.HEAD)).containsExactly(new Claim(130, 0, 8700));
    assertThat(catalog.table().values(Claim.DICTIONARY, DICTIONARY.id()))
        .containsExactly(new Claim(0xa2459fe3, 0, 8800));
    assertThat(catalog.problem(0)).isEqualTo("zu groß");
    assertThat(catalog.table().get(Catalog.SHRUNK, 0)).isEqualTo(9100);
    assertThat(catalog.table().get(Catalog.REUSED, 0)).isEqualTo(9100);
    assertThat(catalog.isOwned(77)).isTrue();
  }

  @Test
  void archiveEntriesAndRuns() {
    Restorer restorer = new Restorer(archive);
    ArchiveCatalog entries = archive.entries();
    LogRecord run = archive.reader().runAt(archive.lineage(2), 5 * MIB + 316);

    assertThat(archive.identity()).isEqualTo(new Identity(0xf123456789abcdefL, MIB));
    assertThat(restorer.smallFile(WalFileName.history(2)))
        .asString(UTF_8)
        .isEqualTo("1\t0/500010\tno recovery target\n");
    assertThat(restorer.smallFile(WalFileName.parse("000000010000000000000003.00000028.backup")))
        .asString(ISO_8859_1)
        .isEqualTo("LABEL: ÿ\n");
    assertThat(entries.skips())
        .containsExactly(new ArchiveCatalog.Skip(1, new LsnRange(4096, 8192)));
    assertThat(entries.slots())
        .containsExactly(new ArchiveCatalog.SlotReport("walpress_log", 2, 5000, 6000, TIME + 3));
    assertThat(entries.reserve(WalFileName.segment(1, 6 * MIB, MIB), "other")).isFalse();
    assertThat(entries.reserve(WalFileName.segment(1, 6 * MIB, MIB), "1048576:1c291ca3")).isTrue();
    assertThat(entries.reserve(WalFileName.segment(1, 7 * MIB, MIB), "other")).isTrue();
    assertThat(WalAddress.ofKey(run.key())).isEqualTo(new WalAddress(2, 5 * MIB + 316));
    assertThat(run.value()).containsExactly(1, 2, 3);
  }

  @Test
  void dictionaryEntries() {
    assertThat(dictionaries.get(DICTIONARY.id()).toBytes()).isEqualTo(DICTIONARY.toBytes());
    assertThat(dictionaries.current())
        .isEqualTo(new DictionaryStore.Adoption(0xa2459fe3, 1, 51, TIME + 4));
    assertThat(dictionaries.isWithdrawn(0xabcd)).isTrue();
    assertThat(TopicTrainer.trainings(log))
        .startsWith(
            training(0, "a2459fe3", Verdict.ADOPTED),
            training(1, null, Verdict.SAMPLE_TOO_SMALL),
            training(2, null, Verdict.WIN_TOO_SMALL),
            training(3, null, Verdict.DOES_NOT_REPAY),
            training(4, null, Verdict.AT_CAP));
  }

  @Test
  void whatALaterReleaseAddsIsPassedOverUnlessItIsRequired() {
    assertThat(catalog.gaps(1)).containsExactly(new Gap(300, 400));
    assertThat(TopicTrainer.trainings(log)).endsWith(training(5, null, Verdict.DECLINED));
    assertThatThrownBy(new Catalog(kafka, "later")::refresh)
        .isInstanceOf(TooNewException.class)
        .hasMessage("later.catalog has the entry requires/feature/, so it needs a newer walpress");
  }

  private static Training training(int millis, String dictionary, Verdict verdict) {
    Decision.Figures figures = new Decision.Figures(201, 202, 203, 204, 205, 206, 207);
    return new Training(
        TIME + millis, dictionary, new Decision(verdict, "why", "zstd", figures, 208), 209, 210);
  }
}
