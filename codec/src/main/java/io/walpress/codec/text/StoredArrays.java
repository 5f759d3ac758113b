package io.walpress.codec.text;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.walpress.codec.ByteReader;
import io.walpress.codec.Bytes;
import java.nio.ByteBuffer;

/**
 * Moves arrays into and out of a saved model at the speed of a copy. Each {@code get} fills the
 * start of {@code reusable} if that is long enough, and a new array otherwise.
 */
final class StoredArrays {
  private StoredArrays() {}

  static void put(Bytes out, char[] array, int count) {
    append(out, count * Character.BYTES).asCharBuffer().put(array, 0, count);
  }

  static void put(Bytes out, int[] array, int count) {
    append(out, count * Integer.BYTES).asIntBuffer().put(array, 0, count);
  }

  static void put(Bytes out, long[] array, int count) {
    append(out, count * Long.BYTES).asLongBuffer().put(array, 0, count);
  }

  static char[] get(ByteReader in, char[] reusable, int count) {
    ByteBuffer stored = take(in, count, Character.BYTES);
    char[] array = reusable.length >= count ? reusable : new char[count];
    stored.asCharBuffer().get(array, 0, count);
    return array;
  }

  static int[] get(ByteReader in, int[] reusable, int count) {
    ByteBuffer stored = take(in, count, Integer.BYTES);
    int[] array = reusable.length >= count ? reusable : new int[count];
    stored.asIntBuffer().get(array, 0, count);
    return array;
  }

  static long[] get(ByteReader in, long[] reusable, int count) {
    ByteBuffer stored = take(in, count, Long.BYTES);
    long[] array = reusable.length >= count ? reusable : new long[count];
    stored.asLongBuffer().get(array, 0, count);
    return array;
  }

  private static ByteBuffer append(Bytes out, int length) {
    ByteBuffer room = ByteBuffer.wrap(out.reserve(length), out.size(), length);
    out.resize(out.size() + length);
    return room.order(LITTLE_ENDIAN);
  }

  private static ByteBuffer take(ByteReader in, int count, int width) {
    int length = Math.multiplyExact(count, width);
    return ByteBuffer.wrap(in.array(), in.take(length), length).order(LITTLE_ENDIAN);
  }
}
