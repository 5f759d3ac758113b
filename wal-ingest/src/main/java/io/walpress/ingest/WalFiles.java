package io.walpress.ingest;

import io.walpress.archive.WalFileName;
import io.walpress.codec.WalpressException;
import io.walpress.codec.wal.SegmentHeader;
import io.walpress.codec.wal.WalPage;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;

/** The files that a list of files and folders stands for. */
public final class WalFiles {
  private WalFiles() {}

  /**
   * Lists them in the order that they were written, so that a backfill that stops leaves no hole.
   * It fails before anything is stored if one is missing, or is named and is no WAL file.
   *
   * @param notes takes a line for each file of a folder that is left out
   */
  public static List<Path> list(List<Path> paths, Consumer<String> notes) throws IOException {
    List<Path> files = new ArrayList<>();
    for (Path path : paths) {
      if (Files.readAttributes(path, BasicFileAttributes.class).isDirectory()) {
        files.addAll(inFolder(path, notes));
      } else {
        WalFileName.parse(nameOf(path));
        files.add(path);
      }
    }
    files.sort(Comparator.comparing(WalFiles::nameOf));
    return files;
  }

  private static List<Path> inFolder(Path folder, Consumer<String> notes) throws IOException {
    List<Path> files = new ArrayList<>();
    try (DirectoryStream<Path> children = Files.newDirectoryStream(folder, Files::isRegularFile)) {
      for (Path child : children) {
        WalFileName name = WalFileName.of(nameOf(child));
        if (name == null) {
          notes.accept("left out " + child + ": not the name of a WAL file");
        } else if (!name.holdsWal() || !isSpare(child, name)) {
          files.add(child);
        }
      }
    }
    if (files.isEmpty()) {
      throw new WalpressException(folder + " holds no WAL files");
    }
    return files;
  }

  /** Whether it is one of the files that a server keeps ready in pg_wal, empty or recycled. */
  private static boolean isSpare(Path file, WalFileName name) throws IOException {
    if (!Files.isDirectory(file.resolveSibling("archive_status"))) {
      return false;
    }
    try (InputStream in = Files.newInputStream(file)) {
      byte[] start = in.readNBytes(WalPage.LONG_HEADER_BYTES);
      SegmentHeader header = SegmentHeader.of(start, 0, start.length);
      return header == null
          ? Arrays.equals(start, new byte[WalPage.LONG_HEADER_BYTES])
          : header.startLsn() < name.range(header.segmentBytes()).start();
    }
  }

  static String nameOf(Path file) {
    return String.valueOf(file.getFileName());
  }
}
