package io.walpress.cli;

import io.walpress.codec.Codecs;
import io.walpress.frame.Dictionary;
import io.walpress.frame.Settings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Measures walpress beside zstd and lz4, piece by piece, on one core. Each piece is really
 * compressed and read back.
 *
 * @param <P> a piece of the input, of some megabytes
 */
final class Estimator<P> implements AutoCloseable {
  /**
   * What the JIT needs to reach its steady speed. The peers are native code, but get their turns
   * too.
   */
  private static final long WARM_UP_NANOS = 2_000_000_000L;

  /** How one kind of input is stored under one setting. */
  interface Storage<P> extends AutoCloseable {
    /** Compresses a piece in place of the one before, and returns its stored size. */
    long store(P piece) throws IOException;

    /** Decodes and checks what was stored. */
    void readBack() throws IOException;

    /** The bytes of the stored piece that went to each codec, by its id. */
    Map<Integer, Long> bytesByCodec() throws IOException;

    @Override
    void close();
  }

  /** Makes the storage for one kind of input. */
  interface Kind<P> {
    Storage<P> storage(Settings settings, @Nullable Dictionary dictionary);
  }

  private final class Contender {
    final String name;
    final Storage<P> storage;
    long storedBytes;
    long encodeNanos;
    long decodeNanos;

    Contender(String name, Storage<P> storage) {
      this.name = name;
      this.storage = storage;
    }
  }

  private final List<Contender> contenders = new ArrayList<>();
  private final Map<String, Long> bytesByCodec = new TreeMap<>();
  private long sampledBytes;

  /**
   * Prepares to measure.
   *
   * @param peerBlockBytes after how much input zstd and lz4 start over, in the way that they are
   *     used now
   */
  Estimator(Kind<P> kind, Settings settings, @Nullable Dictionary dictionary, int peerBlockBytes) {
    contenders.add(new Contender("walpress", kind.storage(settings, dictionary)));
    int frameBytes = Settings.DEFAULT.frameBytes();
    contenders.add(
        new Contender(
            "zstd -3", kind.storage(new Settings("zstd", peerBlockBytes, frameBytes), null)));
    contenders.add(
        new Contender("lz4", kind.storage(new Settings("lz4", peerBlockBytes, frameBytes), null)));
  }

  /** Measures a piece that holds that much input. Its best pass counts. */
  void add(P piece, long bytes) throws IOException {
    // Little input says little about speed, and is not worth a long wait.
    long warmUntil =
        System.nanoTime() + (sampledBytes > 0 ? 0 : Math.min(WARM_UP_NANOS, bytes * 2000));
    long[] stored = new long[contenders.size()];
    long[] encode = new long[stored.length];
    long[] decode = new long[stored.length];
    Arrays.fill(encode, Long.MAX_VALUE);
    Arrays.fill(decode, Long.MAX_VALUE);
    for (int pass = 0; pass < 2 || System.nanoTime() < warmUntil; pass++) {
      for (int i = 0; i < stored.length; i++) {
        Storage<P> storage = contenders.get(i).storage;
        long start = System.nanoTime();
        stored[i] = storage.store(piece);
        long middle = System.nanoTime();
        storage.readBack();
        decode[i] = Math.min(decode[i], System.nanoTime() - middle);
        encode[i] = Math.min(encode[i], middle - start);
      }
    }
    for (int i = 0; i < stored.length; i++) {
      Contender contender = contenders.get(i);
      contender.storedBytes += stored[i];
      contender.encodeNanos += encode[i];
      contender.decodeNanos += decode[i];
    }
    contenders
        .getFirst()
        .storage
        .bytesByCodec()
        .forEach((id, count) -> bytesByCodec.merge(Codecs.byId(id).name(), count, Long::sum));
    sampledBytes += bytes;
  }

  long sampledBytes() {
    return sampledBytes;
  }

  /** The figures so far, scaled from the pieces to an input of that size. */
  Estimate result(long inputBytes) {
    List<Estimate.Row> rows = new ArrayList<>();
    for (Contender contender : contenders) {
      double ratio = (double) sampledBytes / contender.storedBytes;
      rows.add(
          new Estimate.Row(
              contender.name,
              Math.round(inputBytes / ratio),
              ratio,
              Math.round(sampledBytes * 1e9 / contender.encodeNanos),
              Math.round(sampledBytes * 1e9 / contender.decodeNanos)));
    }
    return new Estimate(inputBytes, sampledBytes, bytesByCodec, rows);
  }

  @Override
  public void close() {
    contenders.forEach(contender -> contender.storage.close());
  }
}
