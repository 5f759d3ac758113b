package io.walpress.codec.wal;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SegmentEndTest {
  @ParameterizedTest
  @EnumSource
  void aSwitchedSegmentIsWhole(WalSamples sample) {
    assertThat(end(sample.segment(), false)).isEqualTo(sample.segment().length);
  }

  @ParameterizedTest
  @EnumSource
  void anOpenSegmentEndsAfterItsLastRecord(WalSamples sample) {
    byte[] whole = sample.segment();
    List<Integer> starts = starts(sample);
    for (int i = 1; i < starts.size(); i += 31) {
      int at = starts.get(i);
      byte[] open = whole.clone();
      Arrays.fill(open, at, open.length, (byte) 0);
      assertThat(end(open, false)).isEqualTo(at);
      assertThat(end(Arrays.copyOf(whole, at), true)).isEqualTo(at);
    }
  }

  @ParameterizedTest
  @EnumSource
  void aRecycledFilesOldRecordsAndPagesAreLeftOut(WalSamples sample) {
    List<Integer> starts = starts(sample);
    int middle = starts.size() / 2;
    while (starts.get(middle - 1) / WalPage.BYTES != starts.get(middle + 2) / WalPage.BYTES) {
      middle++;
    }
    int at = starts.get(middle);
    byte[] file = sample.segment();
    // An intact WAL record that does not follow the last, and then pages with older addresses.
    int stale = starts.get(middle + 1);
    System.arraycopy(file, stale, file, at, starts.get(middle + 2) - stale);
    for (int page = at - at % WalPage.BYTES + WalPage.BYTES;
        page < file.length;
        page += WalPage.BYTES) {
      System.arraycopy(file, WalPage.BYTES, file, page, WalPage.BYTES);
    }
    assertThat(end(file, false)).isEqualTo(at);
  }

  @ParameterizedTest
  @EnumSource
  void contentThatNoServerLeavesIsKeptWhole(WalSamples sample) {
    byte[] file = new byte[sample.segment().length];
    new Random(1).nextBytes(file);
    System.arraycopy(sample.segment(), 0, file, 0, WalPage.LONG_HEADER_BYTES);
    assertThat(end(file, false)).isEqualTo(file.length);
  }

  private static List<Integer> starts(WalSamples sample) {
    long start = sample.header().startLsn();
    return sample.waldump().stream()
        .map(line -> (int) (Lsn.parse(line.split(" ", -1)[0]) - start))
        .toList();
  }

  private static int end(byte[] file, boolean partial) {
    return SegmentEnd.of(ByteBuffer.wrap(file), SegmentHeader.of(file, 0, file.length), partial);
  }
}
