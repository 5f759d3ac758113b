package io.walpress.codec.wal;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Where a run of WAL bytes begins. It is the key of the raw record that holds the run: the four
 * bytes {@code 00 'W' 'A' 'L'}, the timeline in four and the LSN in eight, both big-endian.
 */
public record WalAddress(int timeline, long lsn) {
  public static final int KEY_BYTES = 16;
  private static final int TAG = 0x0057414C;

  public byte[] toKey() {
    return ByteBuffer.allocate(KEY_BYTES).putInt(TAG).putInt(timeline).putLong(lsn).array();
  }

  /** Moves the LSN in a key on by so many bytes. */
  static void advance(byte[] key, int bytes) {
    ByteBuffer buffer = ByteBuffer.wrap(key);
    buffer.putLong(KEY_BYTES - Long.BYTES, buffer.getLong(KEY_BYTES - Long.BYTES) + bytes);
  }

  /** The address in a key, or null if it is some other key. */
  public static @Nullable WalAddress ofKey(byte @Nullable [] key) {
    return key == null ? null : ofKey(key, 0, key.length);
  }

  /** The address in a key that lies within an array, or null if it is some other key. */
  public static @Nullable WalAddress ofKey(byte[] array, int from, int length) {
    if (length != KEY_BYTES) {
      return null;
    }
    ByteBuffer key = ByteBuffer.wrap(array, from, length);
    return key.getInt() == TAG ? new WalAddress(key.getInt(), key.getLong()) : null;
  }
}
