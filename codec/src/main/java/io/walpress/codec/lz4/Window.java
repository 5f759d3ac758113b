package io.walpress.codec.lz4;

import io.walpress.codec.Codec;
import io.walpress.codec.WalpressException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import org.lwjgl.system.MemoryUtil;
import org.lwjgl.util.lz4.LZ4;

/**
 * The native memory of an encoder or decoder: the span's latest plain bytes, with the dictionary
 * before them, and room for one stored block. For one thread at a time.
 */
final class Window implements AutoCloseable {
  /** How far back LZ4 can refer. */
  static final int HISTORY_BYTES = 64 << 10;

  /** No block holds more plain bytes. */
  static final int BLOCK_BYTES = 64 << 10;

  /** LZ4's bound for such a block. */
  static final int MAX_STORED_BYTES = BLOCK_BYTES + BLOCK_BYTES / 255 + 16;

  /**
   * Room for several blocks, so that the history seldom has to move, yet small enough for the
   * cache.
   */
  private static final int PLAIN_BYTES = HISTORY_BYTES + 4 * BLOCK_BYTES;

  private static final byte[] NO_DICTIONARY = {};

  private @Nullable ByteBuffer memory;
  private final int totalBytes;

  /** The dictionary that lies intact at the window's start, if any does. */
  private byte @Nullable [] inPlace;

  /** Where the next plain byte goes. */
  int end;

  /**
   * Allocates a window, and {@code extraBytes} more that are aligned for the library's structures.
   */
  Window(int extraBytes) {
    totalBytes = PLAIN_BYTES + extraBytes + MAX_STORED_BYTES;
    try {
      LZ4.LZ4_versionNumber();
      memory = MemoryUtil.memAlloc(totalBytes);
    } catch (LinkageError e) {
      throw new WalpressException("the lz4 codec's native library does not load here: " + e, e);
    }
  }

  static byte[] dictionaryOf(Codec.@Nullable StartingState start) {
    return start instanceof Lz4Codec.History history ? history.bytes() : NO_DICTIONARY;
  }

  ByteBuffer memory() {
    if (memory == null) {
      throw new IllegalStateException("closed");
    }
    return memory;
  }

  long address(int at) {
    return MemoryUtil.memAddress0(memory()) + at;
  }

  int extraAt() {
    return PLAIN_BYTES;
  }

  int storedAt() {
    return totalBytes - MAX_STORED_BYTES;
  }

  /** Begins a span. */
  @SuppressWarnings("ReferenceEquality") // The very same array needs no copy.
  void reset(byte[] dictionary) {
    if (inPlace != dictionary) {
      memory().put(0, dictionary);
      inPlace = dictionary;
    }
    end = dictionary.length;
  }

  /** Whether the history has to move to the window's start before another block. */
  boolean isFull() {
    return end > PLAIN_BYTES - BLOCK_BYTES;
  }

  /** Notes that the caller has moved that much history to the window's start. */
  void moved(int historyBytes) {
    inPlace = null;
    end = historyBytes;
  }

  long memoryBytes() {
    return totalBytes;
  }

  @Override
  public void close() {
    MemoryUtil.memFree(memory);
    memory = null;
  }
}
