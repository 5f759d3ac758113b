package io.walpress.codec.text;

import io.walpress.codec.Bytes;

/**
 * The shortest two's complement of a number in padded Base64, which is how Kafka Connect puts a
 * decimal into JSON. Only the padding gives it away, so a slot needs one padded value to find it.
 */
final class Base64Notation implements Form.Notation {
  private static final int MAX_CHARS = 8;

  @Override
  public int guess(byte[] data, int from, int to, int previousForm) {
    return data[to - 1] == '=' ? Form.of(Form.BASE64, 0, 0) : Form.TEXT;
  }

  @Override
  public long parse(int form, byte[] data, int from, int to) {
    int length = to - from;
    if (length > MAX_CHARS || length % 4 != 0) {
      return Source.NONE;
    }
    int chars = length - (data[to - 1] != '=' ? 0 : data[to - 2] != '=' ? 1 : 2);
    long bits = 0;
    for (int at = from; at < from + chars; at++) {
      bits = bits << 6 | Alphabet.BASE64.indexOf(data[at]);
    }
    int spare = 6 * chars % Byte.SIZE;
    long value = bits << (Long.SIZE - 6 * chars) >> (Long.SIZE - 6 * chars + spare);
    boolean exact = bits >= 0 && bits % (1 << spare) == 0 && byteCount(value) == 6 * chars / 8;
    return exact ? value : Source.NONE;
  }

  @Override
  public void print(int form, long value, Bytes out) {
    int bits = Byte.SIZE * byteCount(value);
    int chars = (bits + 5) / 6;
    long padded = value << (6 * chars - bits);
    for (int i = chars - 1; i >= 0; i--) {
      out.put(Alphabet.BASE64.get((int) (padded >> (6 * i)) & 63));
    }
    for (int i = chars; i % 4 != 0; i++) {
      out.put('=');
    }
  }

  private static int byteCount(long value) {
    return Numbers.bitLength(value < 0 ? ~value : value) / Byte.SIZE + 1;
  }
}
