package io.walpress.fuzz;

import io.walpress.codec.Codec;
import io.walpress.codec.Codecs;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** A parser, as the fuzzer sees it. */
interface Target {
  /** Sound inputs. They are made on the spot, so that they never lag behind a format. */
  List<byte[]> seeds() throws IOException;

  /**
   * Throws only if it has found a bug.
   *
   * @return whether the input was accepted
   */
  boolean run(byte[] input) throws IOException;

  static Map<String, Supplier<Target>> all() {
    Map<String, Supplier<Target>> all = new LinkedHashMap<>();
    all.put("frames", FramesTarget::new);
    all.put("container", ContainerTarget::new);
    all.put("dictionary", DictionaryTarget::new);
    all.put("catalog", CatalogTarget::new);
    for (Codec codec : Codecs.ALL) {
      all.put(codec.name() + "-encode", () -> new EncodeTarget(codec));
      all.put(codec.name() + "-decode", () -> new DecodeTarget(codec));
    }
    return all;
  }
}
