package io.walpress.file;

import io.walpress.codec.Bytes;
import io.walpress.codec.WalpressException;
import io.walpress.file.Workspaces.Workspace;
import io.walpress.frame.Dictionary;
import io.walpress.frame.Frame;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decompresses one file after another, spans side by side. It writes only bytes that have passed
 * their checksum, and from a damaged file every frame before the damage. For one caller at a time.
 */
public final class FileDecompressor implements AutoCloseable {
  /** A thread decodes this far ahead of its turn, and then waits for it. */
  private static final int HELD_BYTES = 8 << 20;

  /** What a batch takes beside its bytes, which matters when frames are tiny. */
  private static final int BATCH_OVERHEAD_BYTES = 512;

  private final Dictionary.Source dictionaries;
  private final int threads;
  private final Workspaces workspaces = new Workspaces();

  /**
   * Prepares to decompress.
   *
   * @param dictionaries is asked by several threads at once
   * @param threads how many to use at most, or 0 for as many as the cores and the heap allow
   */
  public FileDecompressor(Dictionary.Source dictionaries, int threads) {
    this.dictionaries = dictionaries;
    this.threads = threads > 0 ? threads : Relay.threadsFor(FileFormat.MAX_SPAN_BYTES);
  }

  /** Decompresses all of {@code in}, flushes {@code out}, and closes neither. */
  public Sizes decompress(InputStream in, OutputStream out) throws IOException {
    Input input = new Input(FileFrames.open(in));
    OutputStream buffered = new BufferedOutputStream(out, FileFormat.IO_BYTES);
    Relay.run(thread -> new Runner(input, buffered, workspaces.get(thread)), threads);
    if (input.damage != null) {
      throw input.damage;
    }
    return new Sizes(input.endOffset, input.frames.position());
  }

  @Override
  public void close() {
    workspaces.close();
  }

  /** Hands out frames in whole spans. */
  private static final class Input {
    final FileFrames frames;
    long endOffset;

    /** What ended the reading, to be thrown once the frames before it are written. */
    @Nullable WalpressException damage;

    private @Nullable Frame head;

    Input(FileFrames frames) {
      this.frames = frames;
    }

    boolean readJob(List<Frame> job) throws IOException {
      long firstOffset = endOffset;
      long firstPosition = head == null ? 0 : head.position();
      try {
        for (Frame frame = head == null ? frames.next() : head;
            frame != null;
            frame = frames.next()) {
          long bytes = Math.max(endOffset - firstOffset, frame.position() - firstPosition);
          if (frame.header().head() != null && bytes >= FileFormat.JOB_BYTES) {
            head = frame;
            return true;
          }
          job.add(frame);
          endOffset = frame.header().endOffset();
        }
      } catch (WalpressException e) {
        damage = e;
      }
      return false;
    }
  }

  private final class Runner implements Relay.Runner {
    private final Input input;
    private final OutputStream out;
    private final Workspace workspace;
    private final List<Frame> job = new ArrayList<>();
    private int heldBatches;
    private int heldBytes;

    Runner(Input input, OutputStream out, Workspace workspace) {
      this.input = input;
      this.out = out;
      this.workspace = workspace;
    }

    @Override
    public boolean read() throws IOException {
      job.clear();
      return input.readJob(job);
    }

    @Override
    public void work(Relay.Turn turn) throws IOException {
      try (FrameDecoder decoder = new FrameDecoder(workspace.contexts, dictionaries)) {
        for (Frame frame : job) {
          decoder.decode(frame, workspace.batch(heldBatches));
          heldBatches++;
          heldBytes += frame.header().bytes() + BATCH_OVERHEAD_BYTES;
          // Written at once, the bytes are still in cache.
          if (heldBytes >= (turn.hasCome() ? FileFormat.IO_BYTES : HELD_BYTES)) {
            writeHeld(turn);
          }
        }
      } catch (WalpressException e) {
        writeHeld(turn);
        throw e;
      }
      writeHeld(turn);
    }

    private void writeHeld(Relay.Turn turn) throws IOException {
      turn.await();
      for (int i = 0; i < heldBatches; i++) {
        Bytes value = workspace.batch(i).values().data();
        FileFormat.write(out, value.array(), value.size());
      }
      out.flush();
      heldBatches = 0;
      heldBytes = 0;
      workspace.trim(4L * HELD_BYTES);
    }
  }
}
