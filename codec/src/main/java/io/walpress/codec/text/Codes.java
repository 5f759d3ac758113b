package io.walpress.codec.text;

import io.walpress.codec.Bytes;
import java.util.Arrays;

/**
 * Spells texts that are mostly noise, such as uuids, hashes and tokens: a length, how much they
 * share with the start of the slot's last text, and the rest evenly over an {@link Alphabet}.
 */
final class Codes {
  /** Added to a hexadecimal alphabet's position: the text is a uuid, and its dashes are known. */
  private static final int UUID = 16;

  /** Added as well: it is a random uuid, of which six more bits are known. */
  private static final int RANDOM_UUID = 32;

  static final int UUID_BYTES = 36;
  static final int MAX_BYTES = 1 << 12;
  private static final int VERSION_AT = 14;
  private static final int VARIANT_AT = 19;
  private static final int MAX_SHARED = 63;

  /** A prefix shorter than this is chance, and costs more to mention than to spell. */
  private static final int MIN_SHARED = 2;

  private Codes() {}

  /** Whether a uuid in either case begins at {@code from}. */
  static boolean isUuid(byte[] data, int from, int to) {
    return to - from >= UUID_BYTES && uuidAlphabet(data, from) >= 0;
  }

  /** The position of the uuid's alphabet, or -1 if it is no uuid. */
  private static int uuidAlphabet(byte[] data, int at) {
    if (data[at + 8] != '-'
        || data[at + 13] != '-'
        || data[at + 18] != '-'
        || data[at + 23] != '-') {
      return -1;
    }
    int lower = 0;
    int upper = 0;
    for (int i = 0; i < UUID_BYTES; i++) {
      if (!isDash(i)) {
        lower |= Alphabet.LOWER_HEX.indexOf(data[at + i]);
        upper |= Alphabet.UPPER_HEX.indexOf(data[at + i]);
      }
    }
    return lower >= 0 ? 1 : upper >= 0 ? 2 : -1;
  }

  private static boolean isDash(int position) {
    return ((1L << 8 | 1L << 13 | 1L << 18 | 1L << 23) >>> position & 1) != 0;
  }

  /** What a rule for this text has as its source, or -1 if the text is no uuid. */
  static int uuidSource(byte[] data, int from, int to) {
    int alphabet = to - from == UUID_BYTES ? uuidAlphabet(data, from) : -1;
    if (alphabet < 0) {
      return -1;
    }
    int variant = Alphabet.ALL.get(alphabet).indexOf(data[from + VARIANT_AT]);
    boolean random = data[from + VERSION_AT] == '4' && variant >> 2 == 2;
    return alphabet + UUID + (random ? RANDOM_UUID : 0);
  }

  /**
   * Codes a text and stores it.
   *
   * @param data where an encoder has the text; a decoder passes an empty range
   * @return its id
   */
  static int code(Model model, Slot slot, Rule rule, byte[] data, int from, int to) {
    Texts texts = model.texts;
    Alphabet alphabet = Alphabet.ALL.get(rule.source % UUID);
    int start = texts.data.size();
    if (rule.source >= RANDOM_UUID) {
      codeRandomUuid(model.odds.coder, alphabet, data, from, to, texts.data);
      return texts.finish();
    }
    int last = Texts.isText(slot.last) && slot.last != Texts.DROPPED ? texts.idOf(slot.last) : -1;
    int shared = last < 0 ? 0 : sharedLength(texts, last, data, from, to);
    int numbers = rule.numbers(model.odds);
    int length = Numbers.codeCount(model.odds, numbers, MAX_BYTES, to - from);
    shared = Numbers.codeCount(model.odds, rule.moreNumbers(model.odds), length, shared);
    if (shared > 0) {
      texts.data.put(texts.data.array(), texts.start(last), shared);
    }
    byte[] out = texts.data.reserve(length);
    for (int i = shared; i < length; i++) {
      if (rule.source >= UUID && isDash(i)) {
        out[start + i] = '-';
      } else {
        int index = from < to ? alphabet.indexOf(data[from + i]) : 0;
        out[start + i] = alphabet.get(model.odds.coder.codeUniform(alphabet.size(), index));
      }
    }
    texts.data.resize(start + length);
    return texts.finish();
  }

  private static int sharedLength(Texts texts, int last, byte[] data, int from, int to) {
    int length = Math.min(MAX_SHARED, Math.min(to - from, texts.length(last)));
    int start = texts.start(last);
    int shared =
        Arrays.mismatch(texts.data.array(), start, start + length, data, from, from + length);
    shared = shared < 0 ? length : shared;
    return shared < MIN_SHARED ? 0 : shared;
  }

  private static void codeRandomUuid(
      RangeCoder coder, Alphabet digits, byte[] data, int from, int to, Bytes out) {
    long high = 0;
    long low = 0;
    for (int i = 0; i < to - from; i++) {
      if (i < VARIANT_AT && i != VERSION_AT && !isDash(i)) {
        high = high << 4 | digits.indexOf(data[from + i]);
      } else if (i >= VARIANT_AT && !isDash(i)) {
        low = low << 4 | digits.indexOf(data[from + i]);
      }
    }
    high = coder.codeRaw(60, high);
    low = coder.codeRaw(62, low) | Long.MIN_VALUE;
    putDigits(high >>> 28, 8, '-', digits, out);
    putDigits(high >>> 12, 4, '-', digits, out);
    putDigits((high & 0xFFF) | 0x4000, 4, '-', digits, out);
    putDigits(low >>> 48, 4, '-', digits, out);
    putDigits(low >>> 4, 11, digits.get((int) low & 15), digits, out);
  }

  private static void putDigits(long bits, int count, int then, Alphabet digits, Bytes out) {
    byte[] array = out.reserve(count + 1);
    int at = out.size();
    for (int i = 0; i < count; i++) {
      array[at + i] = digits.get((int) (bits >>> (4 * (count - 1 - i))) & 15);
    }
    array[at + count] = (byte) then;
    out.resize(at + count + 1);
  }
}
