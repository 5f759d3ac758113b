package io.walpress.codec.wal;

import static org.assertj.core.api.Assertions.assertThat;

import io.walpress.codec.LittleEndian;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class WalRecordScannerTest {
  private final byte[] wal = WalSamples.POSTGRES_15.segment();
  private final long startLsn = WalSamples.POSTGRES_15.header().startLsn();
  private final List<WalRecordInfo> all = scan(wal);

  private static List<WalRecordInfo> scan(byte[] segment) {
    List<WalRecordInfo> found = new ArrayList<>();
    new WalRecordScanner(found::add).feed(WalPage.address(segment, 0), segment, 0, segment.length);
    return found;
  }

  @ParameterizedTest
  @EnumSource
  void agreesWithWaldump(WalSamples sample) {
    List<String> expected =
        sample.waldump().stream()
            .map(line -> line.split(" ", 2))
            .map(fields -> Lsn.parse(fields[0]) + " " + fields[1])
            .toList();
    assertThat(scan(sample.segment()))
        .map(r -> r.lsn() + " " + r.resourceManagerName() + " " + r.length() + " " + r.xid())
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @EnumSource
  void readsTheSegmentHeader(WalSamples sample) {
    SegmentHeader header = sample.header();
    assertThat(header.segmentBytes()).isEqualTo(1 << 20);
    assertThat(header.pageBytes()).isEqualTo(WalPage.BYTES);
    assertThat(header.timeline()).isEqualTo(1);
    assertThat(sample.waldump().get(0))
        .contains(Lsn.format(header.startLsn() + WalPage.LONG_HEADER_BYTES).substring(2));
    assertThat(SegmentHeader.of(sample.segment(), WalPage.BYTES, WalPage.BYTES)).isNull();
    assertThat(SegmentHeader.of(sample.segment(), 0, WalPage.LONG_HEADER_BYTES - 1)).isNull();
  }

  @Test
  void reportsBlocksAndTransactionTimes() {
    assertThat(all.stream().flatMap(r -> r.blocks().stream()))
        .allMatch(block -> block.tablespace() == 1663 && block.database() == 5)
        .anyMatch(WalRecordInfo.BlockReference::hasImage);
    assertThat(all.stream().map(WalRecordInfo::transactionEnd).filter(Objects::nonNull))
        .hasSizeGreaterThan(400)
        .allMatch(time -> time.isAfter(Instant.parse("2025-01-01T00:00:00Z")))
        .allMatch(time -> time.isBefore(Instant.parse("2030-01-01T00:00:00Z")));
  }

  @Test
  void findsEveryRecordAfterAnyStartInAnyRuns() {
    for (int seed = 0; seed < 300; seed++) {
      Random random = new Random(seed);
      int first = random.nextInt(40) * WalPage.BYTES + random.nextInt(seed % 2 == 0 ? 48 : 8192);
      List<WalRecordInfo> found = new ArrayList<>();
      WalRecordScanner scanner = new WalRecordScanner(found::add);
      scanner.feed(startLsn + 50_000, wal, 50_000, random.nextInt(20));
      for (int at = first, length; at < wal.length; at += length) {
        length = Math.min(wal.length - at, random.nextInt(1 << (1 + random.nextInt(15))));
        scanner.feed(startLsn + at, wal, at, length);
      }
      assertThat(found)
          .as("seed %d", seed)
          .isEqualTo(all.stream().filter(r -> r.lsn() >= startLsn + first).toList());
    }
  }

  @Test
  void skipsOnlyTheDamagedRecord() {
    WalRecordInfo damaged = all.get(1000);
    wal[(int) (damaged.lsn() - startLsn) + WalRecord.XID]++;
    assertThat(scan(wal)).isEqualTo(all.stream().filter(r -> !r.equals(damaged)).toList());
  }

  @Test
  void dropsAnAbandonedRecordAndStalePages() {
    int page = 20 * WalPage.BYTES;
    assertThat(WalPage.remaining(wal, page)).isPositive();
    LittleEndian.putShort(wal, page + WalPage.FLAGS, 8);
    for (int at = page + 2 * WalPage.BYTES; at < wal.length; at += WalPage.BYTES) {
      LittleEndian.putLong(wal, at + WalPage.ADDRESS, startLsn + at - wal.length);
    }
    long cut = startLsn + page;
    assertThat(scan(wal))
        .noneMatch(r -> r.lsn() < cut && r.endLsn() > cut)
        .anyMatch(r -> r.lsn() > cut)
        .allMatch(r -> r.endLsn() <= cut + 2 * WalPage.BYTES);
  }
}
