package io.walpress.fuzz;

import io.walpress.codec.ByteReader;
import io.walpress.codec.Bytes;
import io.walpress.codec.Codec;
import io.walpress.codec.Codecs;
import io.walpress.codec.DamagedException;
import io.walpress.codec.TooNewException;
import io.walpress.frame.Contexts;
import io.walpress.frame.Forger;
import io.walpress.frame.LogRecord;
import io.walpress.frame.Settings;
import io.walpress.frame.SpanFollower;
import io.walpress.frame.TestLogs;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * Frames of a topic give records in order, or are called damaged or too new. An input is the offset
 * to read from, in a byte, and the drafts of a {@link Forger}.
 */
final class FramesTarget implements Target {
  private final Contexts contexts = new Contexts();

  @Override
  public List<byte[]> seeds() {
    List<byte[]> seeds = new ArrayList<>();
    Random random = new Random(1);
    for (Codec codec : Codecs.ALL) {
      for (int frameBytes : new int[] {256, 512, 1024}) {
        Bytes seed = new Bytes();
        seed.put(0);
        List<LogRecord> records = TestLogs.records(random, 16, TestLogs.lines(random, 600));
        TestLogs.write(records, new Settings(codec.name(), 2048, frameBytes), null, random).stream()
            .limit(6)
            .forEach(frame -> Forger.draft(frame, seed));
        seeds.add(seed.toArray());
      }
    }
    return seeds;
  }

  @Override
  public boolean run(byte[] input) {
    List<LogRecord> records = new ArrayList<>();
    ByteReader in = new ByteReader(input);
    long least;
    try (SpanFollower follower = TestLogs.follower(contexts, null)) {
      least = in.get();
      TestLogs.read(follower, Forger.frames(in, contexts), least, Integer.MAX_VALUE, records);
    } catch (DamagedException | TooNewException refused) {
      return false;
    }
    for (LogRecord record : records) {
      if (record.offset() < least) {
        throw new AssertionError(record + " came where " + least + " or later was due");
      }
      least = record.offset() + 1;
    }
    return !records.isEmpty();
  }
}
