package io.walpress.file;

import io.walpress.codec.Batch;
import io.walpress.codec.DamagedException;
import io.walpress.codec.LittleEndian;
import io.walpress.codec.WalpressException;
import io.walpress.frame.Contexts;
import io.walpress.frame.Dictionary;
import io.walpress.frame.Frame;
import io.walpress.frame.FrameHeader;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.util.ArrayList;
import java.util.List;

/** Reads a part of the original from a file, and decodes only the spans that hold it. */
public final class FileSeeker {
  private FileSeeker() {}

  /**
   * Writes {@code length} bytes from that offset of the original on, or as many as there are.
   *
   * @throws WalpressException if the offset lies beyond the original's end
   */
  public static void copy(
      SeekableByteChannel file,
      long offset,
      long length,
      Dictionary.Source dictionaries,
      OutputStream out)
      throws IOException {
    FileFormat.checkStart(read(file, 0, FileFormat.START_BYTES));
    long tablePosition = findTable(file);
    byte[] table = read(file, tablePosition, (int) (file.size() - tablePosition));
    long size = SeekTable.find(table, tablePosition, Long.MAX_VALUE).offset();
    if (offset < 0 || offset > size) {
      throw new WalpressException("offset " + offset + " lies outside its " + size + " bytes");
    }
    long end = offset + Math.min(length, size - offset);
    SeekTable.Entry entry = SeekTable.find(table, tablePosition, offset);
    FileFrames frames =
        FileFrames.at(Channels.newInputStream(file.position(entry.position())), entry);
    if (end > offset) {
      try (Contexts contexts = new Contexts()) {
        copy(frames, offset, end, new FrameDecoder(contexts, dictionaries), out);
      }
    }
    out.flush();
  }

  private static void copy(
      FileFrames frames, long offset, long end, FrameDecoder decoder, OutputStream out)
      throws IOException {
    // Frames of the span at hand, which need decoding only if the span reaches the offset.
    List<Frame> waiting = new ArrayList<>();
    Batch batch = new Batch();
    try (decoder) {
      for (long reached = offset; reached < end; ) {
        long position = frames.position();
        Frame frame = frames.next();
        if (frame == null) {
          throw new DamagedException("the frame at position " + position + " has a damaged length");
        }
        FrameHeader header = frame.header();
        if (header.head() != null) {
          waiting.clear();
        }
        waiting.add(frame);
        if (header.endOffset() > offset) {
          waiting.forEach(next -> decoder.decode(next, batch));
          waiting.clear();
          int from = (int) (reached - header.firstOffset());
          int count = (int) (Math.min(end, header.endOffset()) - reached);
          out.write(batch.values().data().array(), from, count);
          reached += count;
        }
      }
    }
  }

  private static long findTable(SeekableByteChannel file) throws IOException {
    long footer = file.size() - SeekTable.FOOTER_BYTES;
    if (footer > FileFormat.START_BYTES) {
      int entryBytes = LittleEndian.getInt(read(file, footer, Integer.BYTES), 0);
      if (entryBytes > 0
          && entryBytes <= SeekTable.MAX_ENTRY_BYTES
          && footer - entryBytes > FileFormat.START_BYTES) {
        return footer - entryBytes;
      }
    }
    throw new DamagedException(
        "it is cut short at position " + file.size() + ", or its seek table is damaged");
  }

  private static byte[] read(SeekableByteChannel file, long position, int length)
      throws IOException {
    return Channels.newInputStream(file.position(position)).readNBytes(length);
  }
}
