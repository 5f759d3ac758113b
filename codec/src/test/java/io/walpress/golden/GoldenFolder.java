package io.walpress.golden;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.walpress.codec.ByteReader;
import io.walpress.codec.Header;
import io.walpress.file.TestFiles;
import io.walpress.frame.Dictionary;
import io.walpress.frame.LogRecord;
import io.walpress.frame.TestLogs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** The stored examples of one format version, laid out as docs/format.md says. */
record GoldenFolder(Path folder) {
  static final Path ROOT = Path.of("src", "test", "golden");

  /** Lines of a SHA-256, two spaces and a file's name. */
  Path digests() {
    return folder.resolve("decoded.sha256");
  }

  Path dictionaryFile(String name) {
    return folder.resolve(name.replaceFirst("\\.\\w+$", ".dict"));
  }

  /** Null if the file needs none. */
  Dictionary dictionary(String name) throws IOException {
    Path file = dictionaryFile(name);
    return Files.exists(file) ? Dictionary.read(Files.readAllBytes(file)) : null;
  }

  byte[] decode(String name) throws IOException {
    byte[] stored = Files.readAllBytes(folder.resolve(name));
    if (name.endsWith(".wp")) {
      return TestFiles.decompress(stored, dictionary(name));
    }
    List<byte[]> frames = new ArrayList<>();
    for (ByteReader in = new ByteReader(stored); in.remaining() > 0; ) {
      frames.add(in.getBytes(in.getCount(in.remaining())));
    }
    return listing(TestLogs.read(frames, dictionary(name), 0));
  }

  static byte[] listing(List<LogRecord> records) {
    StringBuilder lines = new StringBuilder();
    for (LogRecord record : records) {
      lines.append(record.offset()).append(' ').append(record.timestamp());
      lines.append(' ').append(record.timeType().ordinal());
      lines.append(hex(record.key())).append(hex(record.value()));
      for (Header header : record.headers()) {
        lines.append(hex(header.name().getBytes(UTF_8))).append(hex(header.value()));
      }
      lines.append('\n');
    }
    return lines.toString().getBytes(UTF_8);
  }

  private static String hex(byte[] bytes) {
    return " " + (bytes == null ? "-" : HexFormat.of().formatHex(bytes));
  }

  static String digest(byte[] bytes) throws NoSuchAlgorithmException {
    return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(bytes));
  }
}
