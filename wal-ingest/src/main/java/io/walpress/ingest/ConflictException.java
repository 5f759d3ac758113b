package io.walpress.ingest;

import io.walpress.codec.WalpressException;
import io.walpress.codec.wal.Lsn;

/** The archive has other bytes at an address. They stay. */
public final class ConflictException extends WalpressException {
  private static final long serialVersionUID = 1;

  ConflictException(String topic, int timeline, long lsn) {
    super(
        "%s already has other bytes at %s on timeline %d, and they stay; this WAL is damaged, or from a copy of the cluster that went its own way"
            .formatted(topic, Lsn.format(lsn), timeline));
  }
}
