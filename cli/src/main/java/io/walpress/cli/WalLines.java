package io.walpress.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.walpress.archive.WalReplay;
import io.walpress.codec.wal.Lsn;
import io.walpress.codec.wal.WalRecordInfo;
import io.walpress.topics.UnavailableException;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** What {@code replay --format wal} prints: a line for each WAL record. */
final class WalLines {
  private static final Duration FOLLOW_PAUSE = Duration.ofMillis(100);
  private static final List<String> FORKS = List.of("main", "fsm", "vm", "init");

  private WalLines() {}

  static void print(WalReplay replay, long count, boolean follow, Streams streams)
      throws IOException {
    Writer out = new BufferedWriter(new OutputStreamWriter(streams.out(), UTF_8), 64 << 10);
    try {
      for (long left = count; left > 0; ) {
        try {
          WalRecordInfo record = replay.next();
          if (record != null) {
            out.write(line(record));
            out.write('\n');
            left--;
          } else if (follow) {
            out.flush();
            LockSupport.parkNanos(FOLLOW_PAUSE.toNanos());
            replay.refresh();
          } else {
            return;
          }
        } catch (UnavailableException e) {
          if (!follow) {
            throw e;
          }
          Failures.print(streams, e.getMessage() + "; will try again");
        }
      }
    } finally {
      out.flush();
    }
  }

  /** Such as {@code 0/16B3748 xid=731 rmgr=Heap len=79 blocks=1663/5/16384:0+image}. */
  static String line(WalRecordInfo record) {
    StringBuilder line = new StringBuilder(Lsn.format(record.lsn()));
    line.append(" xid=").append(record.xid()).append(" rmgr=").append(record.resourceManagerName());
    line.append(" len=").append(record.length());
    String separator = " blocks=";
    for (WalRecordInfo.BlockReference block : record.blocks()) {
      line.append(separator).append(block.tablespace()).append('/').append(block.database());
      line.append('/').append(block.relation());
      if (block.fork() != 0) {
        line.append('_')
            .append(block.fork() < FORKS.size() ? FORKS.get(block.fork()) : block.fork());
      }
      line.append(':').append(block.block()).append(block.hasImage() ? "+image" : "");
      separator = ",";
    }
    if (record.transactionEnd() != null) {
      line.append(" time=").append(record.transactionEnd());
    }
    return line.toString();
  }
}
