package io.walpress.ingest;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.walpress.archive.Identity;
import io.walpress.archive.LsnRange;
import io.walpress.archive.WalArchive;
import io.walpress.archive.WalFileName;
import io.walpress.codec.WalpressException;
import io.walpress.codec.wal.Lsn;
import io.walpress.codec.wal.SegmentEnd;
import io.walpress.codec.wal.SegmentHeader;
import io.walpress.codec.wal.WalPage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.zip.CRC32;

/** Stores the files that PostgreSQL archives. For one thread at a time. */
public final class FileIngester {
  private static final int MAX_SMALL_FILE_BYTES = 1 << 20;
  private static final int CHUNK_BYTES = 4 << 20;

  private final WalWriter writer;
  private final WalArchive archive;
  private final Consumer<String> notes;

  /** Stores through that writer, and tells {@code notes} of a segment that is not finished. */
  public FileIngester(WalWriter writer, Consumer<String> notes) {
    this.writer = writer;
    this.archive = writer.archive();
    this.notes = notes;
  }

  /**
   * Returns once the file is durable. One that differs from what is stored is refused as a whole.
   *
   * @return the number of bytes of WAL that were not there before
   */
  public long store(Path file) throws IOException {
    WalFileName name = WalFileName.parse(WalFiles.nameOf(file));
    archive.refreshCatalog();
    try (FileChannel channel = FileChannel.open(file)) {
      long size = channel.size();
      if (size > (name.holdsWal() ? SegmentHeader.MAX_SEGMENT_BYTES : MAX_SMALL_FILE_BYTES)) {
        throw new WalpressException(
            file + " has " + size + " bytes, more than any file of its kind");
      }
      ByteBuffer content = channel.map(FileChannel.MapMode.READ_ONLY, 0, size);
      if (!name.holdsWal()) {
        archive.putFile(name, ISO_8859_1.decode(content).toString());
        return 0;
      }
      return storeSegment(file, name, content);
    } catch (ConflictException e) {
      throw new WalpressException(file + " is refused: " + e.getMessage(), e);
    }
  }

  private long storeSegment(Path file, WalFileName name, ByteBuffer content) throws IOException {
    SegmentHeader header = checkedHeader(file, name, content);
    archive.bind(Identity.of(header), "the source of " + file);
    boolean partial = name.kind() == WalFileName.Kind.PARTIAL;
    content.limit(SegmentEnd.of(content, header, partial));
    LsnRange range = new LsnRange(header.startLsn(), header.startLsn() + content.limit());
    if (content.limit() < header.segmentBytes() && !partial) {
      notes.accept(file + " is not finished; storing its WAL up to " + Lsn.format(range.end()));
    }
    String digest = digest(content);
    if (!archive.entries().reserve(name, digest)) {
      throw new WalpressException(
          file
              + " is refused: another "
              + name
              + " with other bytes is being stored, and the first copy stays");
    }
    long written = 0;
    try {
      writer.forget();
      byte[] chunk = new byte[Math.min(CHUNK_BYTES, content.limit())];
      List<LsnRange> own = List.of();
      for (int at = 0; at < content.limit(); at += chunk.length) {
        own =
            writer
                .compare(name.timeline(), range.start() + at, chunk, take(content, at, chunk))
                .own();
      }
      for (LsnRange missing : range.without(own)) {
        for (long lsn = missing.start(); lsn < missing.end(); ) {
          long end = Math.min(missing.end(), lsn - lsn % CHUNK_BYTES + CHUNK_BYTES);
          take(content, (int) (lsn - range.start()), chunk);
          written += writer.store(name.timeline(), lsn, chunk, (int) (end - lsn));
          lsn = end;
        }
      }
    } catch (ConflictException e) {
      archive.entries().release(name, digest);
      throw e;
    }
    archive.entries().release(name, digest);
    return written;
  }

  private static int take(ByteBuffer content, int at, byte[] chunk) {
    int length = Math.min(chunk.length, content.limit() - at);
    content.get(at, chunk, 0, length);
    return length;
  }

  private static SegmentHeader checkedHeader(Path file, WalFileName name, ByteBuffer content) {
    byte[] start = new byte[WalPage.LONG_HEADER_BYTES];
    SegmentHeader header = SegmentHeader.of(start, 0, take(content, 0, start));
    if (header == null) {
      throw new WalpressException(
          file
              + " does not begin with a WAL segment's header; if it is compressed, decompress it first");
    }
    int size = content.limit();
    if (size > header.segmentBytes()
        || (size < header.segmentBytes() && name.kind() == WalFileName.Kind.SEGMENT)) {
      throw new WalpressException(
          "%s has %d bytes, but its header says %d".formatted(file, size, header.segmentBytes()));
    }
    if (header.startLsn() != name.range(header.segmentBytes()).start()
        || header.timeline() > name.timeline()) {
      throw new WalpressException(
          "%s holds the segment %s; it was renamed or recycled"
              .formatted(
                  file,
                  WalFileName.segment(
                      header.timeline(), header.startLsn(), header.segmentBytes())));
    }
    return header;
  }

  /** Tells files apart that differ by accident, which is all that a reservation needs. */
  private static String digest(ByteBuffer content) {
    // Not CRC-32C alone: WAL records that carry their own cancel out of it.
    CRC32 crc = new CRC32();
    crc.update(content.duplicate().rewind());
    return content.limit() + ":" + Long.toHexString(crc.getValue());
  }
}
