package io.walpress.fuzz;

import io.walpress.catalog.EntryKind;
import io.walpress.codec.Bytes;
import io.walpress.codec.DamagedException;
import io.walpress.codec.TooNewException;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.platform.commons.support.ModifierSupport;
import org.junit.platform.commons.support.ReflectionSupport;

/**
 * An entry of the catalog or the dictionary topic is refused, or is written back as it was read. An
 * input is a byte that names a kind of entry, and its fields, which get their checksum here.
 */
final class CatalogTarget implements Target {
  private static final String KEY = "key/";
  private static final EntryKind<byte[]> ANY =
      new EntryKind<>("any", (bytes, out) -> out.put(bytes), in -> in.getBytes(in.remaining()));

  private final List<EntryKind<?>> kinds = new ArrayList<>();

  /** Finds every constant of that type, so that a new kind is fuzzed without being listed. */
  CatalogTarget() {
    for (Class<?> type :
        ReflectionSupport.findAllClassesInPackage(
            "io.walpress",
            type -> true,
            name -> name.matches("io.walpress.(catalog|archive|dictionary|ingest)\\..*"))) {
      for (Field field : type.getDeclaredFields()) {
        if (field.getType() == EntryKind.class && ModifierSupport.isStatic(field)) {
          kinds.add(
              (EntryKind<?>)
                  ReflectionSupport.tryToReadFieldValue(field, null)
                      .getOrThrow(IllegalStateException::new));
        }
      }
    }
    kinds.sort(Comparator.comparing(EntryKind::name));
  }

  /** Every field of every kind may be one. */
  @Override
  public List<byte[]> seeds() {
    byte[] ones = new byte[100];
    Arrays.fill(ones, (byte) 1);
    return IntStream.range(0, kinds.size())
        .mapToObj(kind -> {
          Bytes seed = new Bytes();
          seed.put(kind);
          seed.put(ones);
          return seed.toArray();
        })
        .toList();
  }

  @Override
  public boolean run(byte[] input) {
    if (input.length == 0) {
      return false;
    }
    EntryKind<?> kind = kinds.get(Math.floorMod(input[0], kinds.size()));
    byte[] fields = Arrays.copyOfRange(input, 1, input.length);
    read(kind, fields);
    return read(kind, ANY.encode(KEY, fields));
  }

  private static <T> boolean read(EntryKind<T> kind, byte[] stored) {
    T value;
    try {
      value = kind.decode(KEY, stored);
    } catch (DamagedException | TooNewException refused) {
      return false;
    }
    byte[] written = kind.encode(KEY, value);
    if (!Arrays.equals(kind.encode(KEY, kind.decode(KEY, written)), written)) {
      throw new AssertionError("an entry of kind " + kind.name() + " came back changed");
    }
    return true;
  }
}
