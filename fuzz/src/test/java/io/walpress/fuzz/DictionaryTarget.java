package io.walpress.fuzz;

import io.walpress.codec.Batch;
import io.walpress.codec.Bytes;
import io.walpress.codec.Codec;
import io.walpress.codec.Codecs;
import io.walpress.codec.DamagedException;
import io.walpress.codec.TooNewException;
import io.walpress.frame.Dictionary;
import io.walpress.frame.LogRecord;
import io.walpress.frame.Settings;
import io.walpress.frame.TestLogs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A dictionary is refused, or records written with it come back. An input is a byte that names a
 * codec and what that has trained, which gets its hash here; or another byte and a stored form.
 */
final class DictionaryTarget implements Target {
  private final Map<Codec, List<LogRecord>> samples = new HashMap<>();

  DictionaryTarget() {
    for (Codec codec : Codecs.ALL) {
      Batch batch = Inputs.batches(Inputs.seeds(codec).get(1)).get(0);
      byte[] value = batch.values().data().toArray();
      samples.put(
          codec, List.of(new LogRecord(0, 0, LogRecord.TimeType.CREATE, null, List.of(), value)));
    }
  }

  @Override
  public List<byte[]> seeds() {
    List<byte[]> seeds = new ArrayList<>();
    for (Codec codec : Codecs.ALL) {
      byte[] trained = Inputs.trained(codec, 8 << 10);
      seeds.add(seed(Codecs.ALL.indexOf(codec), trained));
      seeds.add(seed(Codecs.ALL.size(), Dictionary.of(codec, trained).toBytes()));
    }
    return seeds;
  }

  private static byte[] seed(int choice, byte[] content) {
    Bytes seed = new Bytes();
    seed.put(choice);
    seed.put(content);
    return seed.toArray();
  }

  @Override
  public boolean run(byte[] input) {
    if (input.length == 0) {
      return false;
    }
    int choice = Math.floorMod(input[0], Codecs.ALL.size() + 1);
    byte[] content = Arrays.copyOfRange(input, 1, input.length);
    Dictionary dictionary;
    try {
      dictionary =
          choice < Codecs.ALL.size()
              ? Dictionary.of(Codecs.ALL.get(choice), content)
              : Dictionary.read(content);
    } catch (DamagedException | TooNewException refused) {
      return false;
    }
    List<LogRecord> records = samples.get(dictionary.codec());
    Settings settings = new Settings(dictionary.codec().name(), 64 << 10, 64 << 10);
    List<byte[]> frames = TestLogs.write(records, settings, dictionary, null);
    if (!TestLogs.read(frames, dictionary, 0).equals(records)) {
      throw new AssertionError("records came back changed");
    }
    return true;
  }
}
