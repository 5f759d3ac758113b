package io.walpress.codec;

import static java.lang.invoke.MethodHandles.byteArrayViewVarHandle;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.lang.invoke.VarHandle;

/** Unaligned, bounds-checked access to numbers in byte arrays. */
public final class LittleEndian {
  private static final VarHandle SHORT = byteArrayViewVarHandle(short[].class, LITTLE_ENDIAN);
  private static final VarHandle INT = byteArrayViewVarHandle(int[].class, LITTLE_ENDIAN);
  private static final VarHandle LONG = byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);

  private LittleEndian() {}

  /** Two bytes, from 0 to 65,535. */
  public static int getShort(byte[] array, int at) {
    return (short) SHORT.get(array, at) & 0xFFFF;
  }

  public static int getInt(byte[] array, int at) {
    return (int) INT.get(array, at);
  }

  public static long getLong(byte[] array, int at) {
    return (long) LONG.get(array, at);
  }

  public static void putShort(byte[] array, int at, int value) {
    SHORT.set(array, at, (short) value);
  }

  public static void putInt(byte[] array, int at, int value) {
    INT.set(array, at, value);
  }

  public static void putLong(byte[] array, int at, long value) {
    LONG.set(array, at, value);
  }
}
