package io.walpress.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.walpress.codec.ByteReader;
import io.walpress.codec.Bytes;
import io.walpress.codec.DamagedException;
import io.walpress.codec.LittleEndian;
import io.walpress.codec.TooNewException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.zip.CRC32C;

/**
 * One kind of entry in a {@link Table}, and how its values are stored.
 *
 * <p>A key is the kind's name and the entry's name, in UTF-8 with {@code /} after each part. A
 * value is a version byte, the kind's own fields, and a CRC-32C of the key and those. Bytes after
 * the known fields are ignored, so that a later release can add some.
 */
public record EntryKind<T>(
    String name, BiConsumer<T, Bytes> writer, Function<ByteReader, T> reader) {
  private static final int VERSION = 1;

  /** The key of an entry, or with fewer parts the prefix of several. */
  public String key(Object... parts) {
    StringBuilder key = new StringBuilder(name).append('/');
    for (Object part : parts) {
      key.append(part).append('/');
    }
    return key.toString();
  }

  public byte[] encode(String key, T value) {
    Bytes out = new Bytes();
    out.put(VERSION);
    writer.accept(value, out);
    out.putInt(checksum(key, out.array(), out.size()));
    return out.toArray();
  }

  public T decode(String key, byte[] stored) {
    int end = stored.length - Integer.BYTES;
    if (end < 1 || checksum(key, stored, end) != LittleEndian.getInt(stored, end)) {
      throw new DamagedException("it fails its checksum");
    }
    ByteReader in = new ByteReader(stored, 0, end);
    int version = in.get();
    if (version != VERSION) {
      throw new TooNewException("entry " + key + " in format " + version);
    }
    return reader.apply(in);
  }

  /** Appends a varint length and the text in UTF-8. */
  public static void putText(String text, Bytes out) {
    byte[] bytes = text.getBytes(UTF_8);
    out.putVarint(bytes.length);
    out.put(bytes);
  }

  public static String getText(ByteReader in) {
    return new String(in.getBytes(in.getCount(in.remaining())), UTF_8);
  }

  /** Appends a varint count and the items. */
  public static <I> void putList(Collection<I> items, BiConsumer<I, Bytes> writer, Bytes out) {
    out.putVarint(items.size());
    items.forEach(item -> writer.accept(item, out));
  }

  public static <I> List<I> getList(ByteReader in, Function<ByteReader, I> reader) {
    List<I> items = new ArrayList<>();
    for (int left = in.getCount(in.remaining()); left > 0; left--) {
      items.add(reader.apply(in));
    }
    return List.copyOf(items);
  }

  private static int checksum(String key, byte[] value, int length) {
    CRC32C crc = new CRC32C();
    crc.update(key.getBytes(UTF_8));
    crc.update(value, 0, length);
    return (int) crc.getValue();
  }
}
