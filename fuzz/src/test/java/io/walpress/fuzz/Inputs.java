package io.walpress.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.walpress.codec.Batch;
import io.walpress.codec.Bytes;
import io.walpress.codec.Codec;
import io.walpress.codec.Header;
import io.walpress.codec.text.EventSamples;
import io.walpress.codec.text.TextCodec;
import io.walpress.codec.wal.WalAddress;
import io.walpress.codec.wal.WalCodec;
import io.walpress.codec.wal.WalPage;
import io.walpress.codec.wal.WalSamples;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Any bytes as a span of batches: a byte of flags, a byte for the size of a batch, and the content.
 * That is either cut into pieces, or is lines with tabs between key, header and value.
 */
final class Inputs {
  private static final int DICTIONARY = 1;
  private static final int LINES = 2;
  private static final int WAL_KEYS = 4;
  private static final int MEND_WAL = 8;
  private static final int START_BYTES = 2;
  private static final int LONG_BYTES = 400 << 10;

  private Inputs() {}

  /** What the codec is made for, in each form. */
  static List<byte[]> seeds(Codec codec) {
    List<byte[]> seeds = new ArrayList<>();
    if (codec instanceof WalCodec) {
      for (WalSamples sample : WalSamples.values()) {
        byte[] wal = sample.written();
        for (int at = 0; at + 3 * WalPage.BYTES <= wal.length; at += 3 * WalPage.BYTES) {
          int flags = MEND_WAL | seeds.size() % 2 * WAL_KEYS | seeds.size() / 2 % 2 * DICTIONARY;
          seeds.add(seed(flags, 100, Arrays.copyOfRange(wal, at, at + 3 * WalPage.BYTES)));
        }
      }
    } else {
      for (EventSamples.Kind kind : EventSamples.Kind.values()) {
        byte[] lines = EventSamples.lines(kind, 1, 4000);
        String keyed = new String(lines, ISO_8859_1).replaceAll("(?m)^(.{0,12})", "$1\t7\t$1");
        seeds.add(seed(LINES, 6, lines));
        seeds.add(seed(DICTIONARY, 20, lines));
        seeds.add(seed(LINES | DICTIONARY, 12, keyed.getBytes(ISO_8859_1)));
      }
      if (!(codec instanceof TextCodec)) {
        // Long enough for many blocks, and for lz4's history to move.
        String lines =
            new String(EventSamples.lines(EventSamples.Kind.ACCESS_LOG, 1, 1000), ISO_8859_1);
        byte[] content = lines.repeat(LONG_BYTES / lines.length()).getBytes(ISO_8859_1);
        seeds.add(seed(DICTIONARY, 255, content));
        seeds.add(seed(LINES, 255, content));
      }
    }
    return seeds;
  }

  private static byte[] seed(int flags, int size, byte[] content) {
    Bytes seed = new Bytes();
    seed.put(flags);
    seed.put(size);
    seed.put(content);
    return seed.toArray();
  }

  /** What the codec learns from its seeds. */
  static byte[] trained(Codec codec, int maxBytes) {
    List<byte[]> seeds = seeds(codec);
    return codec.train(
        seeds.stream().limit(18).flatMap(seed -> batches(seed).stream()).toList(), maxBytes);
  }

  static boolean wantsDictionary(byte[] input) {
    return input.length > 0 && (input[0] & DICTIONARY) != 0;
  }

  static List<Batch> batches(byte[] input) {
    if (input.length <= START_BYTES) {
      return List.of();
    }
    int flags = input[0];
    int size = 1 + (input[1] & 0xFF);
    byte[] content = Arrays.copyOfRange(input, START_BYTES, input.length);
    if ((flags & MEND_WAL) != 0) {
      WalChecksums.mend(content);
    }
    return (flags & LINES) != 0
        ? lines(content, size)
        : pieces(content, 131 * size, (flags & WAL_KEYS) != 0);
  }

  private static List<Batch> pieces(byte[] content, int length, boolean keyed) {
    long lsn = WalChecksums.firstLsn(content);
    List<Batch> batches = new ArrayList<>();
    for (int at = 0; at < content.length; at += length) {
      Batch batch = new Batch();
      byte[] piece = Arrays.copyOfRange(content, at, Math.min(content.length, at + length));
      batch.add(keyed ? new WalAddress(1, lsn + at).toKey() : null, List.of(), piece);
      batches.add(batch);
    }
    return batches;
  }

  private static List<Batch> lines(byte[] content, int perBatch) {
    List<Batch> batches = new ArrayList<>();
    String[] lines = new String(content, ISO_8859_1).split("\n", -1);
    for (int i = 0; i < lines.length; i++) {
      if (i % perBatch == 0) {
        batches.add(new Batch());
      }
      List<byte[]> fields =
          Arrays.stream(lines[i].split("\t", 4)).map(field -> field.getBytes(ISO_8859_1)).toList();
      int count = fields.size();
      batches
          .get(batches.size() - 1)
          .add(
              count > 1 ? fields.get(0) : null,
              count > 2 ? List.of(new Header("h", fields.get(1))) : List.of(),
              count > 3 ? null : fields.get(count - 1));
    }
    return batches;
  }

  /** The batch as bytes that are equal only for equal batches. */
  static byte[] plain(Batch batch) {
    Bytes plain = new Bytes();
    batch.writeLengths(plain);
    batch.columns().forEach(column -> plain.put(column.data()));
    return plain.toArray();
  }
}
