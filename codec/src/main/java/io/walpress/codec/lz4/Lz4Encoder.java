package io.walpress.codec.lz4;

import io.walpress.codec.Batch;
import io.walpress.codec.Bytes;
import io.walpress.codec.Codec;
import io.walpress.codec.Encoder;
import io.walpress.codec.PlainForm;
import org.jspecify.annotations.Nullable;
import org.lwjgl.system.MemoryUtil;
import org.lwjgl.util.lz4.LZ4;

/** The writing side of {@link Lz4Codec}. */
final class Lz4Encoder implements Encoder {
  private static final int STATE_BYTES = LZ4.LZ4_STREAM_MINSIZE;

  private final Window window = new Window(2 * STATE_BYTES);
  private final PlainForm form = new PlainForm();

  /** The dictionary whose indexed state is saved behind the live one. */
  private byte @Nullable [] indexed;

  /** The plain bytes at the window's end that are in no block yet. */
  private int pending;

  @Override
  @SuppressWarnings("ReferenceEquality") // The very same array needs no new index.
  public void reset(Codec.@Nullable StartingState start) {
    byte[] dictionary = Window.dictionaryOf(start);
    window.reset(dictionary);
    pending = 0;
    // Indexing takes far longer than a short span. The state points only into this window, so a
    // copy of it stays good.
    long saved = state() + STATE_BYTES;
    if (indexed != dictionary) {
      if (LZ4.nLZ4_initStream(saved, STATE_BYTES) == MemoryUtil.NULL) {
        throw new IllegalStateException("LZ4's state does not fit its room");
      }
      LZ4.nLZ4_loadDictSlow(saved, window.address(0), dictionary.length);
      indexed = dictionary;
    }
    MemoryUtil.memCopy(saved, state(), STATE_BYTES);
  }

  @Override
  public void encode(Batch batch, Bytes out) {
    form.write(batch, out, part -> push(part, out));
    if (pending > 0) {
      writeBlock(out);
    }
  }

  private void push(Bytes part, Bytes out) {
    for (int from = 0; from < part.size(); ) {
      if (pending == 0 && window.isFull()) {
        window.moved(LZ4.nLZ4_saveDict(state(), window.address(0), Window.HISTORY_BYTES));
      }
      int length = Math.min(part.size() - from, Window.BLOCK_BYTES - pending);
      window.memory().put(window.end, part.array(), from, length);
      window.end += length;
      pending += length;
      from += length;
      if (pending == Window.BLOCK_BYTES) {
        writeBlock(out);
      }
    }
  }

  private void writeBlock(Bytes out) {
    // It cannot fail, since the room is LZ4's own bound.
    int length =
        LZ4.nLZ4_compress_fast_continue(
            state(),
            window.address(window.end - pending),
            window.address(window.storedAt()),
            pending,
            Window.MAX_STORED_BYTES,
            1);
    pending = 0;
    out.putVarint(length);
    window.memory().get(window.storedAt(), out.reserve(length), out.size(), length);
    out.resize(out.size() + length);
  }

  private long state() {
    return window.address(window.extraAt());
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
