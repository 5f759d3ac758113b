package io.walpress.catalog;

import io.walpress.codec.wal.WalAddress;
import io.walpress.frame.LogRecord;
import java.util.ArrayList;
import java.util.List;

/**
 * Gathers a partition's WAL runs into extents. The result depends on the records alone, so any
 * keeper, and any reader past the mark, arrives at the same ones. For one thread at a time.
 */
public final class WalExtents {
  /** An extent closes at these LSN multiples, which bounds its steps and the catalog's size. */
  private static final long MAX_BYTES = 64 << 20;

  /** How many writers can interleave their runs before each run starts an extent. */
  private static final int MAX_OPEN = 8;

  /** The one that grew longest ago first. */
  private final List<WalExtent> open;

  private final List<WalExtent> closed = new ArrayList<>();

  /** Goes on from the open extents of a mark. */
  public WalExtents(List<WalExtent> open) {
    this.open = new ArrayList<>(open);
  }

  /** Takes the partition's next record, and ignores it unless it is a run of WAL. */
  public void add(LogRecord record) {
    WalAddress address = WalAddress.ofKey(record.key());
    int length = record.value() == null ? 0 : record.value().length;
    if (address == null || length == 0 || address.lsn() < 0 || address.lsn() + length < 0) {
      return;
    }
    long startLsn = address.lsn();
    long endLsn = address.lsn() + length;
    List<Long> steps = List.of();
    for (int i = open.size() - 1; i >= 0; i--) {
      if (open.get(i).timeline() == address.timeline() && open.get(i).endLsn() == address.lsn()) {
        WalExtent continued = open.remove(i);
        startLsn = continued.startLsn();
        steps = continued.stepOffsets();
        break;
      }
    }
    long count = (endLsn - 1) / WalExtent.STEP_BYTES - startLsn / WalExtent.STEP_BYTES + 1;
    while (steps.size() < count) {
      steps = new ArrayList<>(steps);
      steps.add(record.offset());
    }
    WalExtent extent =
        new WalExtent(address.timeline(), startLsn, endLsn, record.offset() + 1, steps);
    (endLsn / MAX_BYTES > startLsn / MAX_BYTES ? closed : open).add(extent);
    if (open.size() > MAX_OPEN) {
      closed.add(open.remove(0));
    }
  }

  public List<WalExtent> open() {
    return List.copyOf(open);
  }

  /** The extents that have closed since the last call. */
  public List<WalExtent> takeClosed() {
    List<WalExtent> taken = List.copyOf(closed);
    closed.clear();
    return taken;
  }
}
