package io.walpress.codec.lz4;

import io.walpress.codec.Batch;
import io.walpress.codec.ByteReader;
import io.walpress.codec.Codec;
import io.walpress.codec.DamagedException;
import io.walpress.codec.Decoder;
import io.walpress.codec.PlainForm;
import org.jspecify.annotations.Nullable;
import org.lwjgl.system.MemoryUtil;
import org.lwjgl.util.lz4.LZ4;

/** The reading side of {@link Lz4Codec}. */
final class Lz4Decoder implements Decoder {
  private final Window window = new Window(0);
  private final PlainForm form = new PlainForm();

  /** The plain bytes at the window's end that are not handed out yet. */
  private int pending;

  @Override
  public void reset(Codec.@Nullable StartingState start) {
    window.reset(Window.dictionaryOf(start));
    pending = 0;
  }

  @Override
  public void decode(ByteReader in, int records, int bytes, Batch out) {
    form.read(in, records, bytes, out, (into, length) -> pull(in, into, length));
    if (pending > 0 || in.remaining() > 0) {
      throw new DamagedException("it holds more than its header says");
    }
  }

  private void pull(ByteReader in, byte[] into, int length) {
    for (int filled = 0; filled < length; ) {
      if (pending == 0) {
        readBlock(in);
      }
      int count = Math.min(pending, length - filled);
      window.memory().get(window.end - pending, into, filled, count);
      pending -= count;
      filled += count;
    }
  }

  private void readBlock(ByteReader in) {
    if (window.isFull()) {
      long history = window.address(window.end - Window.HISTORY_BYTES);
      MemoryUtil.memCopy(history, window.address(0), Window.HISTORY_BYTES);
      window.moved(Window.HISTORY_BYTES);
    }
    int stored = in.getCount(Window.MAX_STORED_BYTES);
    window.memory().put(window.storedAt(), in.array(), in.take(stored), stored);
    int length =
        LZ4.nLZ4_decompress_safe_usingDict(
            window.address(window.storedAt()),
            window.address(window.end),
            stored,
            Window.BLOCK_BYTES,
            window.address(0),
            window.end);
    if (length <= 0) {
      throw new DamagedException("it holds a block that is not LZ4");
    }
    window.end += length;
    pending = length;
  }

  @Override
  public long memoryBytes() {
    return window.memoryBytes() + form.memoryBytes();
  }

  @Override
  public void close() {
    window.close();
  }
}
