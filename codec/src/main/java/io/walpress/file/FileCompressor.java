package io.walpress.file;

import io.walpress.codec.Bytes;
import io.walpress.codec.Codec;
import io.walpress.codec.wal.WalCodec;
import io.walpress.file.Workspaces.Workspace;
import io.walpress.frame.Dictionary;
import io.walpress.frame.Settings;
import io.walpress.frame.SpanEncoder;
import io.walpress.frame.SpanStart;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Compresses one file after another, spans side by side. The output does not depend on the number
 * of threads, and the memory not on the size of the file. For one caller at a time.
 */
public final class FileCompressor implements AutoCloseable {
  private final Settings settings;
  private final @Nullable Dictionary dictionary;
  private final int threads;
  private final Workspaces workspaces = new Workspaces();

  /**
   * Prepares to compress.
   *
   * @param threads how many to use at most, or 0 for as many as the cores and the heap allow
   */
  public FileCompressor(Settings settings, @Nullable Dictionary dictionary, int threads) {
    this.settings = settings;
    this.dictionary = dictionary;
    long bytesPerThread =
        2L * Math.max(settings.boundaryBytes(), WalCodec.PLAN_LIFE_BYTES)
            + Workspaces.CONTEXT_BYTES;
    this.threads = threads > 0 ? threads : Relay.threadsFor(bytesPerThread);
  }

  /** Compresses all of {@code in}, flushes {@code out}, and closes neither. */
  public Sizes compress(InputStream in, OutputStream out) throws IOException {
    FileCutter cutter = new FileCutter(in, settings);
    Output output = new Output(out);
    Relay.run(thread -> new Runner(cutter, output, workspaces.get(thread)), threads);
    return output.finish(cutter.position());
  }

  @Override
  public void close() {
    workspaces.close();
  }

  /** The frames of a span that begins at that offset of the original. */
  private record Span(long offset, List<byte[]> frames) {}

  private final class Runner implements Relay.Runner {
    private final FileCutter cutter;
    private final Output output;
    private final Workspace workspace;
    private final BitSet endsSpan = new BitSet();
    private long firstOffset;
    private int count;

    Runner(FileCutter cutter, Output output, Workspace workspace) {
      this.cutter = cutter;
      this.output = output;
      this.workspace = workspace;
    }

    @Override
    public boolean read() throws IOException {
      firstOffset = cutter.position();
      for (count = 0;
          !cutter.atBoundary() || cutter.position() - firstOffset < jobBytes();
          count++) {
        if (!cutter.next(workspace.batch(count))) {
          return false;
        }
        endsSpan.set(count, cutter.atBoundary());
      }
      return true;
    }

    private int jobBytes() {
      Codec codec = settings.codec();
      return cutter.isWal() && (codec == null || codec instanceof WalCodec)
          ? WalCodec.PLAN_LIFE_BYTES
          : FileFormat.JOB_BYTES;
    }

    @Override
    public void work(Relay.Turn turn) throws IOException {
      List<Span> spans = new ArrayList<>();
      long offset = firstOffset;
      // Which jobs a thread gets is chance, so each job is a series of its own.
      SpanStart from = new SpanStart(new Object(), dictionary);
      for (int i = 0; i < count; ) {
        Span span = new Span(offset, new ArrayList<>());
        try (SpanEncoder encoder = SpanEncoder.ofFile(workspace.contexts, settings, from, offset)) {
          for (boolean last = false; !last; i++) {
            last = endsSpan.get(i) || i == count - 1;
            span.frames().add(encoder.encodeFilePart(workspace.batch(i), last));
            offset += workspace.batch(i).bytes();
          }
        }
        spans.add(span);
      }
      workspace.trim(4L * settings.boundaryBytes() + Workspaces.CONTEXT_BYTES);
      turn.await();
      for (Span span : spans) {
        output.write(span);
      }
    }
  }

  private static final class Output {
    private final OutputStream out;
    private final SeekTable table = new SeekTable();
    private final Bytes length = new Bytes();
    private long position;

    Output(OutputStream out) throws IOException {
      this.out = new BufferedOutputStream(out, FileFormat.IO_BYTES);
      write(FileFormat.start(), FileFormat.START_BYTES);
    }

    void write(Span span) throws IOException {
      table.addSpan(span.offset(), position);
      for (byte[] frame : span.frames()) {
        length.clear();
        length.putVarint(frame.length);
        write(length.array(), length.size());
        write(frame, frame.length);
      }
    }

    private void write(byte[] bytes, int count) throws IOException {
      FileFormat.write(out, bytes, count);
      position += count;
    }

    Sizes finish(long originalBytes) throws IOException {
      byte[] stored = table.finish(originalBytes, position);
      write(new byte[1], 1);
      write(stored, stored.length);
      out.flush();
      return new Sizes(originalBytes, position);
    }
  }
}
