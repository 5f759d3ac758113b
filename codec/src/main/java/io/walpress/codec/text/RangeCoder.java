package io.walpress.codec.text;

import io.walpress.codec.ByteReader;
import io.walpress.codec.Bytes;

/** An arithmetic coder that either writes or reads, so that its callers are written once. */
final class RangeCoder {
  /** A chance is a probability in units of 2^-16. */
  static final int CHANCE_BITS = 16;

  /** The most that one {@link #codeUniform} step can carry. */
  static final int STEP_BITS = 24;

  private static final int WINDOW_BITS = 56;
  private static final long WINDOW = 1L << WINDOW_BITS;
  private static final long MIN_RANGE = WINDOW >>> STEP_BITS;

  private boolean reading;
  private long range;

  /** Writing, the start of the range. Reading, how far the input lies above that start. */
  private long low;

  private final Bytes written = new Bytes();
  private ByteReader input = new ByteReader(new byte[0]);

  void startWriting() {
    reading = false;
    range = WINDOW;
    low = 0;
    written.clear();
  }

  /** Appends the shortest bytes that, followed by zeros, lie in the range. */
  void finishWriting(Bytes out) {
    long grain = WINDOW;
    while (grain > 1 && (-low & (grain - 1)) >= range) {
      grain >>>= Byte.SIZE;
    }
    low += -low & (grain - 1);
    writeStep();
    int size = written.size();
    while (size > 0 && written.array()[size - 1] == 0) {
      size--;
    }
    out.put(written.array(), 0, size);
  }

  void startReading(ByteReader in) {
    reading = true;
    input = in;
    range = WINDOW;
    low = 0;
    readBytes(WINDOW_BITS / Byte.SIZE);
  }

  boolean isReading() {
    return reading;
  }

  /** Which of 2^bits equal parts of the range the input lies in. */
  int peek(int bits) {
    return (int) (low / (range >>> bits)) & ((1 << bits) - 1);
  }

  /** Narrows the range to {@code count} of its 2^bits equal parts. */
  void narrow(int bits, int first, int count) {
    long part = range >>> bits;
    low += reading ? -first * part : first * part;
    range = count * part;
    if (range < MIN_RANGE) {
      shift();
    }
  }

  /** Codes a bit that is 1 with the given chance, from 1 to 65,535. */
  int codeBit(int chance, int bit) {
    long bound = (range >>> CHANCE_BITS) * chance;
    long isZero;
    if (reading) {
      isZero = ~(low - bound) >> 63;
      low -= bound & isZero;
    } else {
      isZero = bit - 1L;
      low += bound & isZero;
    }
    range = bound + ((range - 2 * bound) & isZero);
    if (range < MIN_RANGE) {
      shift();
    }
    return (int) isZero + 1;
  }

  /** Codes one of {@code count} equally likely values. Damaged input can yield {@code count}. */
  int codeUniform(int count, int value) {
    return codePart(range / count, value);
  }

  /** Codes the low {@code count} bits of {@code bits} as they are, highest first. */
  long codeRaw(int count, long bits) {
    long coded = 0;
    int left = count;
    for (; left > STEP_BITS; left -= STEP_BITS) {
      coded = coded << STEP_BITS | codeStep(STEP_BITS, bits >>> (left - STEP_BITS));
    }
    return coded << left | codeStep(left, bits);
  }

  private int codeStep(int count, long bits) {
    return codePart(range >>> count, (int) bits & ((1 << count) - 1));
  }

  private int codePart(long newRange, int value) {
    range = newRange;
    if (reading) {
      value = (int) (low / newRange);
      low -= value * newRange;
    } else {
      low += value * newRange;
    }
    if (newRange < MIN_RANGE) {
      shift();
    }
    return value;
  }

  private void shift() {
    range <<= STEP_BITS;
    if (reading) {
      readBytes(STEP_BITS / Byte.SIZE);
    } else {
      writeStep();
    }
  }

  private void readBytes(int count) {
    for (int i = 0; i < count; i++) {
      low = low << Byte.SIZE | (input.remaining() > 0 ? input.get() : 0);
    }
  }

  private void writeStep() {
    byte[] out = written.reserve(STEP_BITS / Byte.SIZE);
    int at = written.size();
    int carry = (int) (low >>> WINDOW_BITS);
    for (int before = at - 1; before >= 0; before--) {
      carry += out[before] & 0xFF;
      out[before] = (byte) carry;
      carry >>>= Byte.SIZE;
      if (carry == 0) {
        break;
      }
    }
    out[at] = (byte) (low >>> 48);
    out[at + 1] = (byte) (low >>> 40);
    out[at + 2] = (byte) (low >>> 32);
    written.resize(at + 3);
    low = (low << STEP_BITS) & (WINDOW - 1);
  }

  /** The bits written so far, to within one: the difference of two readings is a cost. */
  int bitsWritten() {
    return written.size() * Byte.SIZE + Long.numberOfLeadingZeros(range);
  }

  long memoryBytes() {
    return written.memoryBytes();
  }
}
