package io.walpress.frame;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Decodes a span's first frames on another thread, and any later ones on demand. A failure waits
 * until its frame is asked for. The thread that made it touches nothing before the other is done.
 */
final class RecordsAhead implements SpanRecords {
  private final DecodingPool pool;
  private final Contexts contexts;
  private final SpanRecords records;
  private final ArrayDeque<List<LogRecord>> decoded = new ArrayDeque<>();
  private final CompletableFuture<Void> work;
  private @Nullable RuntimeException failure;
  private volatile boolean unwanted;

  /** Starts on the frames. The dictionaries are asked on the other thread. */
  RecordsAhead(DecodingPool pool, Dictionary.Source dictionaries, List<Frame> frames) {
    this.pool = pool;
    this.contexts = pool.lend();
    this.records = new RecordsOnDemand(contexts, dictionaries, false);
    this.work = pool.run(() -> decodeAll(frames));
  }

  private void decodeAll(List<Frame> frames) {
    try {
      for (int i = 0; i < frames.size() && !unwanted; i++) {
        List<LogRecord> out = new ArrayList<>(frames.get(i).header().records());
        records.decode(frames.get(i), 0, out);
        decoded.add(out);
      }
    } catch (RuntimeException e) {
      failure = e;
    }
  }

  @Override
  public void decode(Frame frame, long fromOffset, List<LogRecord> out) {
    work.join();
    if (!decoded.isEmpty()) {
      out.addAll(decoded.remove());
      out.removeIf(record -> record.offset() < fromOffset);
    } else if (failure != null) {
      throw failure;
    } else {
      records.decode(frame, fromOffset, out);
    }
  }

  @Override
  public long memoryBytes() {
    return work.isDone() && decoded.isEmpty()
        ? records.memoryBytes()
        : DecodingPool.MEMORY_BYTES / (DecodingPool.SPANS + 1);
  }

  @Override
  public void close() {
    unwanted = true;
    work.exceptionally(error -> null).join();
    records.close();
    pool.takeBack(contexts);
  }
}
