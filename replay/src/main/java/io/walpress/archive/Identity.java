package io.walpress.archive;

import io.walpress.codec.ByteReader;
import io.walpress.codec.wal.SegmentHeader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Which cluster some WAL is from.
 *
 * @param systemId PostgreSQL's system identifier, which is unsigned
 */
public record Identity(long systemId, int segmentBytes) {
  public static Identity of(SegmentHeader header) {
    return new Identity(header.systemId(), header.segmentBytes());
  }

  /** The system identifier of the cluster in that folder, or null if it is no data directory. */
  public static @Nullable Long systemIdIn(Path folder) throws IOException {
    Path control = folder.resolve("global").resolve("pg_control");
    if (!Files.isReadable(control)) {
      return null;
    }
    return new ByteReader(Files.readAllBytes(control)).getLong();
  }

  /** The start of the segment that holds that LSN. */
  public long segmentStart(long lsn) {
    return lsn & -(long) segmentBytes;
  }

  @Override
  public String toString() {
    return "cluster "
        + Long.toUnsignedString(systemId)
        + " ("
        + (segmentBytes >> 20)
        + " MiB segments)";
  }
}
