package io.walpress.archive;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** Turns a range of an archive into the plain files of a conventional one. */
public final class Export {
  /** The content of a file. */
  public interface Content {
    void writeTo(OutputStream out) throws IOException;
  }

  private Export() {}

  /**
   * The files by name, in order: the segments that hold some of the range along that lineage, the
   * history files, and those segments' backup files. A segment of which only the beginning is
   * stored is padded and named {@code .partial}; a gap leaves its segments out.
   */
  public static Map<String, Content> files(WalArchive archive, Lineage lineage, LsnRange range) {
    Identity identity = archive.identity();
    Map<String, Content> files = new TreeMap<>();
    Map<Integer, Lineage> lineages = new HashMap<>();
    for (LsnRange stored : lineage.stored()) {
      LsnRange part = stored.within(range);
      for (long lsn = identity.segmentStart(part.start());
          !part.isEmpty() && lsn < part.end();
          lsn += identity.segmentBytes()) {
        // Recovery asks for a segment under the last timeline that has a share in it.
        int timeline = lineage.history().timelineAt(lsn + identity.segmentBytes() - 1);
        Segment segment =
            Segment.at(identity, lineages.computeIfAbsent(timeline, archive::lineage), lsn);
        if (segment.storedBytes() > 0) {
          files.put(
              segment.name() + (segment.isComplete() ? "" : ".partial"),
              out -> segment.writeTo(archive.reader(), out));
        }
      }
    }
    for (WalFileName name : archive.entries().files(WalFileName.Kind.BACKUP)) {
      if (!name.range(identity.segmentBytes()).within(range).isEmpty()
          && lineages.containsKey(name.timeline())) {
        files.put(name.text(), text(requireNonNull(archive.entries().file(name))));
      }
    }
    for (History history : lineage.history().withAncestors()) {
      if (!history.ancestors().isEmpty()) {
        files.put(WalFileName.history(history.timeline()).text(), text(history.text()));
      }
    }
    return files;
  }

  private static Content text(String text) {
    return out -> out.write(text.getBytes(ISO_8859_1));
  }
}
