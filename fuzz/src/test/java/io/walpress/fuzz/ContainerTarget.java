package io.walpress.fuzz;

import io.walpress.codec.ByteReader;
import io.walpress.codec.Bytes;
import io.walpress.codec.Codec;
import io.walpress.codec.Codecs;
import io.walpress.codec.WalpressException;
import io.walpress.file.FileDecompressor;
import io.walpress.file.FileSeeker;
import io.walpress.file.TestFiles;
import io.walpress.frame.Contexts;
import io.walpress.frame.Dictionary;
import io.walpress.frame.Forger;
import io.walpress.frame.Settings;
import io.walpress.frame.TestLogs;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.zip.CRC32C;

/**
 * A file is read or refused, and a seek agrees with the whole. An input is a byte that says where
 * to seek, and then if that is even a file; if odd, the seek table's entries and a {@link Forger}'s
 * drafts.
 */
final class ContainerTarget implements Target {
  static final byte[] START = {'W', 'P', 'F', 1, ~1};

  private final Contexts contexts = new Contexts();
  private final FileDecompressor decompressor = new FileDecompressor(Dictionary.NONE, 1);
  private final FileChannel channel;

  ContainerTarget() {
    try {
      channel =
          FileChannel.open(
              Files.createTempFile("walpress-fuzz", ".wp"),
              StandardOpenOption.READ,
              StandardOpenOption.WRITE,
              StandardOpenOption.DELETE_ON_CLOSE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public List<byte[]> seeds() {
    List<byte[]> seeds = new ArrayList<>();
    for (Codec codec : Codecs.ALL) {
      byte[] text = TestLogs.lines(new Random(1), 1500);
      byte[] file = TestFiles.compress(text, new Settings(codec.name(), 1024, 512), null);
      Bytes whole = new Bytes();
      whole.put(200);
      whole.put(file);
      seeds.add(whole.toArray());
      seeds.add(inParts(file));
    }
    return seeds;
  }

  private static byte[] inParts(byte[] file) {
    ByteReader in = new ByteReader(file, START.length, file.length - 2 * Integer.BYTES);
    Bytes drafts = new Bytes();
    for (byte[] frame = Forger.part(in); frame.length > 0; frame = Forger.part(in)) {
      Forger.draft(frame, drafts);
    }
    Bytes seed = new Bytes();
    seed.put(101);
    seed.putVarint(in.remaining());
    seed.put(in.getBytes(in.remaining()));
    seed.put(drafts);
    return seed.toArray();
  }

  /** The file of those frames and that seek table. */
  static byte[] file(List<byte[]> frames, byte[] entries) {
    Bytes file = new Bytes();
    file.put(START);
    for (byte[] frame : frames) {
      file.putVarint(frame.length);
      file.put(frame);
    }
    file.put(0);
    int tableFrom = file.size();
    file.put(entries);
    file.putInt(entries.length);
    CRC32C crc = new CRC32C();
    crc.update(file.array(), tableFrom, file.size() - tableFrom);
    file.putInt((int) crc.getValue());
    return file.toArray();
  }

  @Override
  public boolean run(byte[] input) throws IOException {
    ByteReader in = new ByteReader(input);
    try {
      int offset = in.get();
      if (offset % 2 == 0) {
        return read(in.getBytes(in.remaining()), 5 * offset);
      }
      byte[] entries = Forger.part(in);
      return read(file(Forger.frames(in, contexts), entries), 5 * offset);
    } catch (WalpressException refused) {
      return false;
    }
  }

  private boolean read(byte[] file, int offset) throws IOException {
    byte[] tail = seek(file, offset);
    ByteArrayOutputStream whole = new ByteArrayOutputStream();
    decompressor.decompress(new ByteArrayInputStream(file), whole);
    if (tail != null
        && !Arrays.equals(tail, Arrays.copyOfRange(whole.toByteArray(), offset, whole.size()))) {
      throw new AssertionError("a seek to " + offset + " gives other bytes than the whole file");
    }
    return tail != null;
  }

  private byte[] seek(byte[] file, int offset) throws IOException {
    channel.truncate(0).write(ByteBuffer.wrap(file), 0);
    ByteArrayOutputStream tail = new ByteArrayOutputStream();
    try {
      FileSeeker.copy(channel, offset, Long.MAX_VALUE, Dictionary.NONE, tail);
      return tail.toByteArray();
    } catch (WalpressException refused) {
      return null;
    }
  }
}
