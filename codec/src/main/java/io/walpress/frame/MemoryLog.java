package io.walpress.frame;

import io.walpress.codec.Codec;
import io.walpress.codec.DamagedException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A compressed partition in memory, for measuring. For one thread at a time. */
public final class MemoryLog implements AutoCloseable {
  private final Contexts contexts = new Contexts();
  private final Settings settings;
  private final @Nullable Dictionary dictionary;
  private final List<byte[]> frames = new ArrayList<>();
  private final Map<Integer, Long> bytesByCodec = new HashMap<>();
  private final Wiring wiring = new Wiring();
  private long firstOffset;

  public MemoryLog(Settings settings, @Nullable Dictionary dictionary) {
    this.settings = settings;
    this.dictionary = dictionary;
  }

  /** Compresses one record or more in place of those before, and returns the frames' size. */
  public long write(List<LogRecord> records) {
    frames.clear();
    bytesByCodec.clear();
    firstOffset = records.get(0).offset();
    try (SpanWriter writer =
        new SpanWriter(contexts, settings, wiring, new SplittableRandom(0), 0, firstOffset, -1)) {
      records.forEach(writer::append);
      writer.endSpan();
    }
    return frames.stream().mapToLong(frame -> frame.length).sum();
  }

  /** Decodes and checks all frames, and hands over the records of each. */
  public void read(Consumer<List<LogRecord>> consumer) {
    Dictionary only = dictionary;
    try (SpanFollower follower =
        new SpanFollower(contexts, only == null ? Dictionary.NONE : id -> only, wiring)) {
      follower.seek(firstOffset);
      for (int i = 0; i < frames.size(); i++) {
        follower.add(Frame.parse(frames.get(i), i));
      }
      for (List<LogRecord> more = follower.next(); more != null; more = follower.next()) {
        consumer.accept(more);
      }
    }
  }

  /** How much of the records went to each codec, by its id. */
  public Map<Integer, Long> bytesByCodec() {
    return Map.copyOf(bytesByCodec);
  }

  @Override
  public void close() {
    contexts.close();
  }

  private final class Wiring implements SpanWriter.Host, SpanFollower.Listener {
    @Override
    public @Nullable Dictionary dictionary() {
      return dictionary;
    }

    @Override
    public void emit(byte[] frame, Codec codec, int rawBytes) {
      frames.add(frame);
      bytesByCodec.merge(codec.id(), (long) rawBytes, Long::sum);
    }

    @Override
    public void used(Frame frame, Frame head) {}

    @Override
    public void failed(Frame frame, DamagedException cause) {
      throw cause;
    }
  }
}
