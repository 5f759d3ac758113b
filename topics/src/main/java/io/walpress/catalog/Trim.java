package io.walpress.catalog;

/**
 * A partition's new start, stored before any frame is deleted.
 *
 * @param cutPosition the offset of the compressed topic below which frames may go. It is for the
 *     keeper alone, since a mirror has other offsets.
 */
public record Trim(long startOffset, long cutPosition) {
  /** Named by partition and both numbers, so that of two trims at once the further one holds. */
  public static final EntryKind<Trim> KIND =
      new EntryKind<>(
          "trim",
          (trim, out) -> {
            out.putVarint(trim.startOffset());
            out.putVarint(trim.cutPosition());
          },
          in -> new Trim(in.getVarint(), in.getVarint()));
}
