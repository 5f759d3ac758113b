package io.walpress.catalog;

/**
 * Offsets up to just below {@code endOffset} rely on something that a trim could take away. A
 * keeper writes this, then looks for trims and withdrawals, and only then moves the mark. Trimming
 * writes those, then looks here, and only then deletes. So one always sees the other.
 *
 * <p>Claims are named by subject, partition and keeper.
 */
public record Claim(long subject, int partition, long endOffset) {
  /**
   * The subject is the position of a span's head in the compressed topic. Only spans with other
   * frames between their own are claimed: trimming finds the head of any other by counting back.
   */
  public static final EntryKind<Claim> HEAD = kind("needs-head");

  /** The subject is a dictionary's id. */
  public static final EntryKind<Claim> DICTIONARY = kind("needs-dictionary");

  private static EntryKind<Claim> kind(String name) {
    return new EntryKind<>(
        name,
        (claim, out) -> {
          out.putSignedVarint(claim.subject());
          out.putVarint(claim.partition());
          out.putVarint(claim.endOffset());
        },
        in -> new Claim(in.getSignedVarint(), in.getCount(Integer.MAX_VALUE), in.getVarint()));
  }
}
