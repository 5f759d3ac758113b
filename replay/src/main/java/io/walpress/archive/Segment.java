package io.walpress.archive;

import static java.util.Objects.requireNonNull;

import io.walpress.codec.DamagedException;
import io.walpress.codec.wal.SegmentHeader;
import io.walpress.codec.wal.WalPage;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * A segment file that an archive can give back.
 *
 * @param storedEnd where its stored WAL ends. The open segment has zeros from there on.
 */
public record Segment(Identity identity, Lineage lineage, long startLsn, long storedEnd) {
  /** The segment that begins there, with as much of its beginning as the lineage has. */
  public static Segment at(Identity identity, Lineage lineage, long startLsn) {
    long end = Math.min(lineage.storedUntil(startLsn), startLsn + identity.segmentBytes());
    return new Segment(identity, lineage, startLsn, end);
  }

  public WalFileName name() {
    return WalFileName.segment(lineage.timeline(), startLsn, identity.segmentBytes());
  }

  public int storedBytes() {
    return (int) (storedEnd - startLsn);
  }

  public boolean isComplete() {
    return storedBytes() == identity.segmentBytes();
  }

  /** The segment after this one. */
  public Segment next() {
    return at(identity, lineage, startLsn + identity.segmentBytes());
  }

  /** Writes the whole file. After a failure, what was written must not be used. */
  public void writeTo(WalReader reader, OutputStream out) throws IOException {
    writeTo(reader, out, null);
  }

  /**
   * The same, for a server that may have its own copy. Recovery replaces that with what it is
   * given, so where the copy begins with all that is stored here, its rest takes the place of the
   * zeros.
   */
  public void writeTo(WalReader reader, OutputStream out, @Nullable Path ownCopy)
      throws IOException {
    boolean usable =
        !isComplete() && ownCopy != null && ownCopy.toFile().length() == identity.segmentBytes();
    try (InputStream own =
        usable ? Files.newInputStream(requireNonNull(ownCopy)) : InputStream.nullInputStream()) {
      AtomicBoolean same = new AtomicBoolean(usable);
      reader.read(
          lineage,
          new LsnRange(startLsn, storedEnd),
          (lsn, data, length) -> {
            if (lsn == startLsn && length >= WalPage.LONG_HEADER_BYTES) {
              checkHeader(SegmentHeader.of(data, 0, length));
            }
            same.set(
                same.get() && Arrays.equals(own.readNBytes(length), 0, length, data, 0, length));
            out.write(data, 0, length);
          });
      if (same.get()) {
        own.transferTo(out);
      } else {
        pad(out);
      }
    }
  }

  private void pad(OutputStream out) throws IOException {
    int left = identity.segmentBytes() - storedBytes();
    byte[] zeros = new byte[Math.min(left, SegmentHeader.MIN_SEGMENT_BYTES)];
    for (; left > 0; left -= zeros.length) {
      out.write(zeros, 0, Math.min(left, zeros.length));
    }
  }

  /** PostgreSQL takes a wrong header for the end of the WAL. */
  private void checkHeader(@Nullable SegmentHeader header) {
    if (header == null || header.startLsn() != startLsn || !Identity.of(header).equals(identity)) {
      throw new DamagedException(
          "what is stored as " + name() + " is not that segment of " + identity);
    }
  }
}
