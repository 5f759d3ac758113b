package io.walpress.catalog;

import io.walpress.codec.ByteReader;
import io.walpress.codec.Bytes;
import java.util.List;

/**
 * What a keeper is about to rely on. It writes this, then looks for trims and withdrawals, and only
 * then moves the mark. Trimming writes those, then looks here, and only then deletes. So one always
 * sees the other.
 *
 * @param headPosition the earliest span head, in the compressed topic, that the next mark needs
 * @param endOffset the next mark
 * @param uses each dictionary that this keeper has relied on
 */
public record Claim(long headPosition, long endOffset, List<Use> uses) {
  /** Named by partition and keeper. */
  public static final EntryKind<Claim> KIND = new EntryKind<>("claim", Claim::write, Claim::read);

  /** Offsets up to just below {@code endOffset} need the dictionary. */
  public record Use(int dictionaryId, long endOffset) {}

  private void write(Bytes out) {
    out.putVarint(headPosition);
    out.putVarint(endOffset);
    EntryKind.putList(
        uses,
        (use, to) -> {
          to.putInt(use.dictionaryId());
          to.putVarint(use.endOffset());
        },
        out);
  }

  private static Claim read(ByteReader in) {
    return new Claim(
        in.getVarint(),
        in.getVarint(),
        EntryKind.getList(in, from -> new Use(from.getInt(), from.getVarint())));
  }
}
