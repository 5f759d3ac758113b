package io.walpress.codec.text;

import io.walpress.codec.Bytes;
import io.walpress.codec.DamagedException;

/** Undoes {@link WordsEncoder}. */
final class WordsDecoder {
  private static final byte[] UNKNOWN = {};

  private WordsDecoder() {}

  /** Decodes a text, stores it, and returns its id. */
  static int decode(Model model, Field field) {
    Words words = model.words;
    Bytes out = model.texts.data;
    int limit = out.size() + Layout.MAX_LINE_BYTES;
    words.begin(field);
    for (int kind = words.codeKind(0); kind != Words.END; kind = words.codeKind(0)) {
      if (kind == Words.COPY) {
        int length = words.codeCopyLength(limit - out.size(), 0);
        copy(words.codeCopyDistance(out.size(), 0), length, out);
      } else if (kind == Words.BYTE) {
        out.put(words.codeByte(0));
      } else {
        decodeWord(words, kind, out);
      }
      if (out.size() > limit) {
        throw new DamagedException("a text is too long");
      }
    }
    return model.texts.finish();
  }

  private static void copy(int distance, int length, Bytes out) {
    byte[] array = out.reserve(length);
    int start = out.size();
    for (int at = start; at < start + length; at++) {
      array[at] = array[at - distance];
    }
    out.resize(start + length);
  }

  private static void decodeWord(Words words, int kind, Bytes out) {
    int style = (kind - Words.RANKED) % Words.STYLES;
    int word =
        switch (kind - style) {
          case Words.RANKED -> words.codeRanked(0);
          case Words.RECENT -> words.codeRecent(0);
          default -> words.codeNew(UNKNOWN, 0);
        };
    if ((style & Words.SPACED) != 0) {
      out.put(' ');
    }
    int start = out.size();
    words.spellings.copyTo(word, out);
    int letterCase = style & ~Words.SPACED;
    int end = letterCase == Words.UPPER ? out.size() : letterCase == Words.CAPITAL ? start + 1 : 0;
    for (int at = start; at < end; at++) {
      out.array()[at] &= (byte) ~Ascii.LOWER_CASE;
    }
  }
}
