package io.walpress.catalog;

import io.walpress.codec.ByteReader;
import io.walpress.codec.Bytes;
import io.walpress.codec.DamagedException;
import java.util.List;

/**
 * A stretch of WAL that the raw topic holds without a gap and in LSN order, though other runs may
 * lie between its own.
 *
 * @param endOffset one past the offset of its last run
 * @param stepOffsets the offset of its first run, then of the run that holds each multiple of
 *     {@link #STEP_BYTES} after that
 */
public record WalExtent(
    int timeline, long startLsn, long endLsn, long endOffset, List<Long> stepOffsets) {

  /** The smallest segment size, so that each segment begins at a step. */
  public static final int STEP_BYTES = 1 << 20;

  /** Closed extents, named by partition and first offset. They never change. */
  public static final EntryKind<WalExtent> KIND =
      new EntryKind<>("extent", WalExtent::write, WalExtent::read);

  public long firstOffset() {
    return stepOffsets.get(0);
  }

  /** An offset at or shortly before the run that holds {@code lsn}, which is in this extent. */
  public long offsetBefore(long lsn) {
    return stepOffsets.get((int) (lsn / STEP_BYTES - startLsn / STEP_BYTES));
  }

  /** An LSN at or shortly before the first WAL that it has from that offset on. */
  public long lsnBefore(long offset) {
    long laterSteps = stepOffsets.stream().skip(1).filter(step -> step <= offset).count();
    return Math.max(startLsn, (startLsn / STEP_BYTES + laterSteps) * STEP_BYTES);
  }

  /** What is left of it once offsets below {@code startOffset} are gone, in whole steps. */
  public WalExtent from(long startOffset) {
    int step = 0;
    while (step < stepOffsets.size() && stepOffsets.get(step) < startOffset) {
      step++;
    }
    long lsn = step == 0 ? startLsn : Math.min(endLsn, (startLsn / STEP_BYTES + step) * STEP_BYTES);
    List<Long> steps = stepOffsets.subList(step, stepOffsets.size());
    return new WalExtent(
        timeline, lsn, endLsn, endOffset, steps.isEmpty() ? List.of(endOffset) : steps);
  }

  void write(Bytes out) {
    out.putVarint(Integer.toUnsignedLong(timeline));
    out.putVarint(startLsn);
    out.putVarint(endLsn - startLsn);
    out.putVarint(endOffset);
    EntryKind.putList(stepOffsets, (offset, to) -> to.putVarint(endOffset - offset), out);
  }

  static WalExtent read(ByteReader in) {
    int timeline = (int) in.getVarint();
    long startLsn = in.getVarint();
    long endLsn = startLsn + in.getVarint();
    long endOffset = in.getVarint();
    List<Long> steps = EntryKind.getList(in, from -> endOffset - from.getVarint());
    if (startLsn < 0
        || endLsn <= startLsn
        || steps.size() != (endLsn - 1) / STEP_BYTES - startLsn / STEP_BYTES + 1) {
      throw new DamagedException("its steps do not fit its LSNs");
    }
    return new WalExtent(timeline, startLsn, endLsn, endOffset, steps);
  }
}
