package io.walpress.archive;

import io.walpress.codec.wal.Lsn;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/** The WAL from {@code start} to just below {@code end}. */
public record LsnRange(long start, long end) {
  /** The same WAL as ranges that are in order, and neither overlap nor touch. */
  public static List<LsnRange> merge(Collection<LsnRange> ranges) {
    List<LsnRange> merged = new ArrayList<>();
    for (LsnRange range :
        ranges.stream().sorted(Comparator.comparingLong(LsnRange::start)).toList()) {
      int last = merged.size() - 1;
      if (last >= 0 && range.start <= merged.get(last).end) {
        merged.set(
            last, new LsnRange(merged.get(last).start, Math.max(merged.get(last).end, range.end)));
      } else if (!range.isEmpty()) {
        merged.add(range);
      }
    }
    return merged;
  }

  public boolean isEmpty() {
    return start >= end;
  }

  /** What both hold, which may be empty. */
  public LsnRange within(LsnRange other) {
    return new LsnRange(Math.max(start, other.start), Math.min(end, other.end));
  }

  /** What is left without the {@linkplain #merge merged} ranges. */
  public List<LsnRange> without(List<LsnRange> merged) {
    List<LsnRange> left = new ArrayList<>();
    long from = start;
    for (LsnRange range : merged) {
      left.add(new LsnRange(from, Math.min(end, range.start)));
      from = Math.max(from, range.end);
    }
    left.add(new LsnRange(from, end));
    left.removeIf(LsnRange::isEmpty);
    return left;
  }

  @Override
  public String toString() {
    return Lsn.format(start) + " to " + Lsn.format(end);
  }
}
