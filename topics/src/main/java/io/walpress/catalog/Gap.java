package io.walpress.catalog;

/** Offsets that the raw topic dropped before they were compressed; {@code end} is past the last. */
public record Gap(long first, long end) {
  /** Named by partition and first offset. */
  public static final EntryKind<Gap> KIND =
      new EntryKind<>(
          "gap",
          (gap, out) -> {
            out.putVarint(gap.first());
            out.putVarint(gap.end());
          },
          in -> new Gap(in.getVarint(), in.getVarint()));
}
