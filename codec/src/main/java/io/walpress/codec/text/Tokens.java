package io.walpress.codec.text;

import java.util.Arrays;

/**
 * A text cut into tokens, any of which may become a slot. What lies between them, keys included, is
 * its skeleton. This is the slow path of an encoder, for texts that no template matches.
 */
final class Tokens {
  /** A text of more runs of letters and digits than this is a code, and has no structure. */
  private static final int MAX_RUNS = 4;

  private static final int MIN_MEMBERS = 4;
  private static final int MIN_PROSE_WORDS = 4;

  byte[] data = new byte[0];
  Grain grain = Grain.COARSE;
  int count;
  long skeleton;
  boolean hasKeys;

  /** Whether the last token is all that follows the prefix of a log line. */
  boolean hasMessage;

  private int keyCount;
  private int from;
  private int to;
  private int[] bounds = new int[0];
  private long[] keys = new long[0];

  /** Cuts a text at the coarsest grain that finds structure, and returns whether one did. */
  boolean cut(byte[] text, int start, int end, boolean isLine) {
    data = text;
    from = start;
    to = end;
    for (Grain next : Grain.values()) {
      grain = next;
      if (!cutAtGrain(isLine)) {
        return false;
      }
      if (count != 1 || end(0) - start(0) < to - from) {
        return grain != Grain.RUNS || count <= MAX_RUNS;
      }
    }
    return false;
  }

  private boolean cutAtGrain(boolean isLine) {
    count = 0;
    skeleton = Hashes.of(grain.name().length() + (long) grain.name().charAt(0));
    keyCount = 0;
    hasKeys = false;
    hasMessage = false;
    long key = 0;
    boolean timed = false;
    for (int at = from; at < to; ) {
      int end = grain.tokenEnd(data, at, to);
      if (isLine && timed && !hasKeys && beginsMessage(at)) {
        hasMessage = true;
        add(at + 2, to, 0);
        break;
      } else if (end == at) {
        end = gapEnd(data, at, to);
      } else if (isKey(at, end)) {
        key = Hashes.of(data, at, end) | 1;
        hasKeys |= data[end] != '=';
        keyCount++;
      } else if (count < Template.MAX_SLOTS - 1) {
        timed |= TimeNotation.end(data, at, end) > at;
        add(at, end, hasKeys || (at > from && data[at - 1] == '=') ? key : 0);
      } else {
        return false;
      }
      at = end;
    }
    skeleton = Hashes.of(skeleton, Hashes.of(data, gapStart(count), to) + (hasMessage ? 1 : 0));
    return true;
  }

  /** Steps over a byte that begins no token, and over the next too if it is escaped. */
  private static int gapEnd(byte[] data, int at, int to) {
    return Math.min(to, at + (data[at] == '\\' ? 2 : 1));
  }

  /** The byte between its keyed members, or 0 if it has few. */
  int separator() {
    return keyCount < MIN_MEMBERS ? 0 : hasKeys ? ',' : ' ';
  }

  /** Where the next separator after {@code from} is that lies in no token, or {@code to}. */
  static int memberEnd(int separator, byte[] data, int from, int to) {
    int at = from;
    do {
      int end = Grain.COARSE.tokenEnd(data, at, to);
      at = end > at ? end : gapEnd(data, at, to);
    } while (at < to && data[at] != separator);
    return at;
  }

  /** After its time, the prefix of a log line mostly ends in a colon or a dash. */
  private boolean beginsMessage(int at) {
    return at + 2 < to
        && data[at + 1] == ' '
        && (data[at] == ':' || (data[at] == '-' && data[at - 1] == ' ' && data[at + 2] != '"'));
  }

  /** Whether a token is the first half of {@code key=value}, or a key of JSON. */
  private boolean isKey(int start, int end) {
    if (end == to || grain != Grain.COARSE) {
      return false;
    }
    if (!isQuoted(start)) {
      return data[end] == '='
          && end + 1 < to
          && data[end + 1] != '='
          && !Ascii.isDigit(data[start]);
    }
    int before = start - 1;
    while (before >= from && (data[before] == ' ' || data[before] == '\t')) {
      before--;
    }
    boolean colon = data[end] == ':' || (data[end] == ' ' && end + 1 < to && data[end + 1] == ':');
    return colon && (before < from || data[before] == '{' || data[before] == ',');
  }

  private boolean isQuoted(int start) {
    return Quotes.at(data, start, to) != Quotes.NONE;
  }

  private void add(int start, int end, long key) {
    if (count == keys.length) {
      keys = Arrays.copyOf(keys, 2 * count + 16);
      bounds = Arrays.copyOf(bounds, 2 * keys.length);
    }
    skeleton = Hashes.of(skeleton, Hashes.of(data, gapStart(count), start));
    keys[count] = key;
    bounds[2 * count] = start;
    bounds[2 * count++ + 1] = end;
  }

  int start(int token) {
    return bounds[2 * token];
  }

  int end(int token) {
    return bounds[2 * token + 1];
  }

  /** Where the bytes between this token and the one before begin. */
  int gapStart(int token) {
    return token <= 0 ? from : end(token - 1);
  }

  /** A hash of the key that the token is a value of, or 0. */
  long key(int token) {
    return keys[token];
  }

  /** A hash of the token, never {@link Shape#VARIES}. */
  int hash(int token) {
    return (int) (Hashes.of(data, start(token), end(token)) >>> 32) | 1;
  }

  /** Whether it is a bare word among others, and so more likely wording than data. */
  boolean isWording(int token) {
    boolean spaceBefore = start(token) > from && data[start(token) - 1] == ' ';
    return (spaceBefore || (end(token) < to && data[end(token)] == ' ')) && isBareWord(token);
  }

  private boolean isBareWord(int token) {
    return keys[token] == 0 && !isQuoted(start(token)) && !looksLikeData(token);
  }

  /** Whether one sight of it is enough to expect it to vary. */
  boolean isSureToVary(int token) {
    return isMessage(token) || (end(token) - start(token) > 1 && looksLikeData(token));
  }

  boolean isMessage(int token) {
    return hasMessage && token == count - 1;
  }

  boolean looksLikeData(int token) {
    if (isMessage(token)) {
      return true;
    }
    int quote = Quotes.length(Quotes.around(data, start(token), end(token)));
    int start = start(token) + quote;
    int end = end(token) - quote;
    if (hasKeys || quote > 0) {
      return (end - start > 2 && Ascii.digitsEnd(data, start, end) == end)
          || TimeNotation.end(data, start, end) > start
          || Uuids.sourceOf(data, start, end) != Uuids.NO_UUID;
    }
    for (int at = start; at < end; at++) {
      if (Ascii.isDigit(data[at])) {
        return true;
      }
    }
    return false;
  }

  /** Whether it is words and little else, of which a template would not be seen again. */
  boolean isProse() {
    int wording = 0;
    for (int token = 0; token < count; token++) {
      if (isWording(token)) {
        wording++;
      } else if (!isBareWord(token)) {
        return false;
      }
    }
    return wording >= MIN_PROSE_WORDS;
  }

  long memoryBytes() {
    return 2L * Long.BYTES * keys.length;
  }
}
