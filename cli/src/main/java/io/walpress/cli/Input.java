package io.walpress.cli;

import io.walpress.codec.WalpressException;
import java.io.FileInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessMode;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A file that a command is to read, or stdin.
 *
 * @param bytes its size, or {@link #UNKNOWN} if it is a pipe or a device
 */
record Input(Path path, long bytes) {
  static final Path STDIN = Path.of("-");
  static final long UNKNOWN = -1;

  /** Checks that the file can be read. */
  static Input of(Path path, Streams streams) throws IOException {
    if (path.equals(STDIN)) {
      if (streams.inIsTerminal()) {
        throw new WalpressException("name a file, or pipe data in");
      }
      return new Input(path, UNKNOWN);
    }
    BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
    if (attributes.isDirectory()) {
      throw new WalpressException(path + " is a directory; name the files in it");
    }
    path.getFileSystem().provider().checkAccess(path, AccessMode.READ);
    return new Input(path, attributes.isRegularFile() ? attributes.size() : UNKNOWN);
  }

  /**
   * The named files, with each folder replaced by the files below it in the order of their names.
   */
  static List<Input> all(List<Path> paths, Streams streams) throws IOException {
    List<Input> inputs = new ArrayList<>();
    for (Path path : orStdin(paths)) {
      List<Path> files = List.of(path);
      if (!path.equals(STDIN) && Files.isDirectory(path)) {
        try (Stream<Path> below = Files.walk(path, FileVisitOption.FOLLOW_LINKS)) {
          files = below.filter(Files::isRegularFile).sorted().toList();
        }
      }
      for (Path file : files) {
        inputs.add(of(file, streams));
      }
    }
    return inputs;
  }

  static List<Path> orStdin(List<Path> paths) {
    return paths.isEmpty() ? List.of(STDIN) : paths;
  }

  boolean isStdin() {
    return path.equals(STDIN);
  }

  boolean isRegularFile() {
    return bytes != UNKNOWN;
  }

  InputStream open(Streams streams) throws IOException {
    if (!isStdin()) {
      // Not Files.newInputStream, which tries to seek in a named pipe.
      return new FileInputStream(path.toFile());
    }
    return new FilterInputStream(streams.in()) {
      @Override
      public void close() {}
    };
  }

  /** The failure again, with this input's name before its message. */
  WalpressException blame(WalpressException failure) {
    return new WalpressException(this + ": " + failure.getMessage(), failure);
  }

  @Override
  public String toString() {
    return isStdin() ? "stdin" : path.toString();
  }
}
