package io.walpress.frame;

import io.walpress.codec.ByteReader;
import io.walpress.codec.Bytes;
import io.walpress.codec.Codec;
import io.walpress.codec.Codecs;
import io.walpress.codec.DamagedException;
import io.walpress.codec.LittleEndian;
import io.walpress.codec.TooNewException;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HexFormat;

/**
 * Trained starting state for a codec, named by a hash of its content. Immutable; threads may share
 * it. It holds users' data verbatim, so only its name is ever shown.
 *
 * <p>Stored form: {@code "WPD"}, a version byte, the codec id as a varint, what the codec trained,
 * and the SHA-256 of all that. The id is the hash's first four bytes.
 */
public final class Dictionary {
  /** The most that a codec is asked to train. */
  public static final int MAX_TRAINED_BYTES = 1 << 20;

  /** No stored form is longer. */
  public static final int MAX_STORED_BYTES = MAX_TRAINED_BYTES + 64;

  private static final int MAGIC = 'W' | 'P' << 8 | 'D' << 16;
  private static final int VERSION = 1;
  private static final int HASH_BYTES = 32;

  /** Finds the dictionary that a span names. */
  public interface Source {
    /**
     * The dictionary of that id.
     *
     * @throws DamagedException if it is missing or damaged, saying where it was looked for
     */
    Dictionary get(int id);
  }

  /** For spans that are not expected to name one. */
  public static final Source NONE =
      id -> {
        throw new DamagedException("it needs dictionary " + name(id));
      };

  private final byte[] stored;
  private final Codec codec;
  private final Codec.StartingState state;

  private Dictionary(byte[] stored, Codec codec, Codec.StartingState state) {
    this.stored = stored;
    this.codec = codec;
    this.state = state;
  }

  /** Wraps what {@link Codec#train} returned. */
  public static Dictionary of(Codec codec, byte[] trained) {
    Bytes out = new Bytes();
    out.putInt(MAGIC | VERSION << 24);
    out.putVarint(codec.id());
    out.put(trained);
    out.put(hash(out.array(), out.size()));
    return read(out.toArray());
  }

  /** Checks a stored form against its hash, and loads it. */
  public static Dictionary read(byte[] stored) {
    int end = stored.length - HASH_BYTES;
    if (end < Integer.BYTES
        || stored.length > MAX_STORED_BYTES
        || (LittleEndian.getInt(stored, 0) & 0xFFFFFF) != MAGIC) {
      throw new DamagedException("it is not a walpress dictionary");
    }
    if (!Arrays.equals(hash(stored, end), 0, HASH_BYTES, stored, end, stored.length)) {
      throw new DamagedException("its content does not match its hash");
    }
    ByteReader in = new ByteReader(stored, 0, end);
    int version = in.getInt() >>> 24;
    if (version != VERSION) {
      throw new TooNewException("dictionary format " + version);
    }
    Codec codec = Codecs.byId(in.getCount(Integer.MAX_VALUE));
    return new Dictionary(stored, codec, codec.load(in.getBytes(in.remaining())));
  }

  public static String name(int id) {
    return HexFormat.of().toHexDigits(id);
  }

  public int id() {
    return ByteBuffer.wrap(stored).getInt(stored.length - HASH_BYTES);
  }

  public Codec codec() {
    return codec;
  }

  public byte[] toBytes() {
    return stored.clone();
  }

  public int storedBytes() {
    return stored.length;
  }

  Codec.StartingState state() {
    return state;
  }

  @Override
  public String toString() {
    return name(id());
  }

  private static byte[] hash(byte[] bytes, int length) {
    try {
      MessageDigest digest = MessageDigest.getInstance("SHA-256");
      digest.update(bytes, 0, length);
      return digest.digest();
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every JVM has SHA-256", e);
    }
  }
}
