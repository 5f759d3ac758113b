package io.walpress.codec.wal;

import com.github.luben.zstd.ZstdInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;

/**
 * Real WAL for tests: one 1 MiB segment from each of two PostgreSQL versions. Each begins after a
 * checkpoint and holds concurrent transactions, COPY, an index build, subtransactions, an abort, a
 * prepared transaction, TOAST, a WAL record of several pages, VACUUM, and plain and compressed page
 * images. It ends in a segment switch and zeros.
 */
public enum WalSamples {
  POSTGRES_15("postgres15"),
  POSTGRES_18("postgres18");

  private final String file;

  WalSamples(String file) {
    this.file = file;
  }

  /** The whole segment, in a new array. */
  public byte[] segment() {
    return read(file + ".wal.zst");
  }

  /** The segment up to the end of its last written page, in a new array. */
  public byte[] written() {
    byte[] segment = segment();
    int end = 0;
    while (end < segment.length && WalPage.isHeader(segment, end)) {
      end += WalPage.BYTES;
    }
    return Arrays.copyOf(segment, end);
  }

  public SegmentHeader header() {
    return SegmentHeader.of(segment(), 0, WalPage.LONG_HEADER_BYTES);
  }

  /** The name that PostgreSQL gave it. */
  public String fileName() {
    long lsn = header().startLsn();
    return "%08X%08X%08X".formatted(header().timeline(), lsn >>> 32, (int) lsn >>> 20);
  }

  /** What pg_waldump printed for each WAL record: "LSN resource-manager length xid". */
  public List<String> waldump() {
    return new String(read(file + ".waldump.zst"), StandardCharsets.UTF_8).lines().toList();
  }

  private static byte[] read(String resource) {
    try (InputStream in = new ZstdInputStream(WalSamples.class.getResourceAsStream(resource))) {
      return in.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
