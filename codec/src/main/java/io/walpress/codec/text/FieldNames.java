package io.walpress.codec.text;

/**
 * Decides which slots share a field, by giving each token a name: a hash of its key if it has one,
 * and otherwise of the wording that leads up to it.
 */
final class FieldNames {
  /** A key that comes this often in one text, like "value", says little without its neighbours. */
  private static final int GENERIC_KEY_USES = 4;

  private FieldNames() {}

  static long[] of(Tokens tokens, Field owner) {
    LongMap keyUses = new LongMap();
    for (int i = 0; i < tokens.count; i++) {
      keyUses.put(tokens.key(i), keyUses.get(tokens.key(i)) + 1);
    }
    long[] names = new long[tokens.count];
    long wording = Hashes.of(owner.id + 1L);
    for (int i = 0; i < tokens.count; i++) {
      long key = tokens.key(i);
      wording = Hashes.of(wording, Hashes.of(tokens.data, tokens.gapStart(i), tokens.start(i)));
      // A record's key would otherwise hide where its id last stood in a value.
      if (key == 0 || owner.id == Model.KEY) {
        names[i] = tokens.isMessage(i) ? owner.id : wording;
      } else {
        names[i] = keyUses.get(key) < GENERIC_KEY_USES ? key : withNeighbours(tokens, i);
      }
      wording = Hashes.of(wording, tokens.isWording(i) ? tokens.hash(i) : 0);
    }
    return names;
  }

  /** Names a token by its key and by up to two constants before it in the same object. */
  private static long withNeighbours(Tokens tokens, int token) {
    int first = token;
    while (first > 0
        && first > token - 2
        && tokens.data[tokens.gapStart(first)] == ','
        && tokens.key(first - 1) != tokens.key(token)
        && !tokens.looksLikeData(first - 1)) {
      first--;
    }
    int from = tokens.gapStart(first);
    long name = Hashes.of(tokens.key(token), Hashes.of(tokens.data, from, tokens.start(token)));
    // The first of an object's members mostly labels the others, and has only its place to go by.
    boolean isLabel = first == token && tokens.data[from] == '}' && !tokens.looksLikeData(token);
    return isLabel ? Hashes.of(name, tokens.skeleton + token) : name;
  }
}
