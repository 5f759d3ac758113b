package io.walpress.codec;

import io.walpress.codec.lz4.Lz4Codec;
import io.walpress.codec.text.TextCodec;
import io.walpress.codec.wal.WalCodec;
import io.walpress.codec.zstd.ZstdCodec;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The codecs of this release. A new one is registered here and nowhere else. */
public final class Codecs {
  /** The codec that {@code auto} falls back to. */
  public static final Codec ZSTD = new ZstdCodec(3);

  /** Every codec, in the order that {@code auto} asks them. */
  public static final List<Codec> ALL =
      List.of(
          // Formats that a codec can be sure of come first.
          new WalCodec(),

          // Then those that it guesses.
          new TextCodec(),

          // Then the general ones.
          ZSTD,
          new Lz4Codec());

  private Codecs() {}

  /** The first codec that was made for such records, if any was. */
  public static @Nullable Codec recognizing(Batch batch) {
    for (Codec codec : ALL) {
      if (batch.count() > 0 && codec.recognizes(batch)) {
        return codec;
      }
    }
    return null;
  }

  public static Codec byId(int id) {
    for (Codec codec : ALL) {
      if (codec.id() == id) {
        return codec;
      }
    }
    throw new TooNewException("codec " + id);
  }

  /** The codec of that name, in any letter case. */
  public static Codec byName(String name) {
    for (Codec codec : ALL) {
      if (codec.name().equalsIgnoreCase(name)) {
        return codec;
      }
    }
    List<String> names = ALL.stream().map(Codec::name).toList();
    throw new WalpressException(
        "there is no codec '" + name + "'; choose auto, " + String.join(", ", names));
  }
}
