package io.walpress.codec.wal;

import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What one WAL record says about itself. Xids, object ids and block numbers are unsigned 32-bit
 * numbers, held in longs.
 *
 * @param endLsn the LSN after its last byte and its padding
 * @param length its length without page headers and padding: pg_waldump's "tot"
 * @param transactionEnd the time of the commit or abort, if it is one
 */
public record WalRecordInfo(
    long lsn,
    long endLsn,
    long xid,
    int resourceManager,
    int info,
    int length,
    List<BlockReference> blocks,
    @Nullable Instant transactionEnd) {
  private static final List<String> RESOURCE_MANAGERS =
      List.of(
          "XLOG",
          "Transaction",
          "Storage",
          "CLOG",
          "Database",
          "Tablespace",
          "MultiXact",
          "RelMap",
          "Standby",
          "Heap2",
          "Heap",
          "Btree",
          "Hash",
          "Gin",
          "Gist",
          "Sequence",
          "SPGist",
          "BRIN",
          "CommitTs",
          "ReplicationOrigin",
          "Generic",
          "LogicalMessage");

  /** A page that a WAL record changes. Fork 0 is the main one. */
  public record BlockReference(
      long tablespace, long database, long relation, int fork, long block, boolean hasImage) {}

  /** The resource manager as pg_waldump names it. */
  public String resourceManagerName() {
    return resourceManager < RESOURCE_MANAGERS.size()
        ? RESOURCE_MANAGERS.get(resourceManager)
        : String.format(Locale.ROOT, "custom%03d", resourceManager);
  }
}
