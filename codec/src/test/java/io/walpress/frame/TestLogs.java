package io.walpress.frame;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.walpress.codec.Codec;
import io.walpress.codec.DamagedException;
import io.walpress.codec.Header;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Seeded logs, and the shortest way through the frame layer and back. */
public final class TestLogs {
  private TestLogs() {}

  /** Records with holes, nulls, empties, repeated headers and times that go backwards. */
  public static List<LogRecord> records(Random random, int count, byte[] material) {
    List<LogRecord> records = new ArrayList<>();
    long offset = 0;
    long time = 1_700_000_000_000L;
    for (int i = 0; i < count; i++) {
      offset += random.nextInt(8) == 0 ? random.nextInt(4) : 0;
      time += random.nextInt(100) - 20;
      List<Header> headers = new ArrayList<>();
      while (random.nextInt(4) == 0) {
        headers.add(new Header(random.nextBoolean() ? "trace" : "é", field(random, material, 20)));
      }
      LogRecord.TimeType type = LogRecord.TimeType.values()[random.nextInt(40) / 19];
      int longest = random.nextInt(30) == 0 ? 20_000 : 400;
      records.add(
          new LogRecord(
              offset++,
              type == LogRecord.TimeType.NONE ? -1 : time,
              type,
              field(random, material, random.nextInt(100) == 0 ? 2000 : 30),
              headers,
              field(random, material, longest)));
    }
    return records;
  }

  /** Text that repeats itself as logs do. */
  public static byte[] lines(Random random, int bytes) {
    StringBuilder text = new StringBuilder();
    for (long id = random.nextInt(1000); text.length() < bytes; id++) {
      text.append(
          "{\"id\":%d,\"level\":\"%s\",\"path\":\"/orders/%x\",\"ms\":%d}\n"
              .formatted(
                  id,
                  random.nextInt(9) == 0 ? "WARN" : "INFO",
                  new Random(random.nextInt(50)).nextLong(),
                  random.nextInt(300)));
    }
    return text.toString().getBytes(UTF_8);
  }

  private static byte[] field(Random random, byte[] material, int longest) {
    int kind = random.nextInt(10);
    if (kind == 0) {
      return null;
    }
    byte[] field = new byte[kind == 1 ? 0 : random.nextInt(Math.min(longest, material.length))];
    if (kind == 2) {
      random.nextBytes(field);
    } else {
      int from = random.nextInt(material.length - field.length);
      System.arraycopy(material, from, field, 0, field.length);
    }
    return field;
  }

  /** Writes the records, with lingers and idle boundaries at random if {@code pauses} is given. */
  public static List<byte[]> write(
      List<LogRecord> records, Settings settings, Dictionary dictionary, Random pauses) {
    List<byte[]> frames = new ArrayList<>();
    Random ids = new Random(pauses == null ? 1 : pauses.nextLong());
    SpanWriter.Host host =
        new SpanWriter.Host() {
          @Override
          public Dictionary dictionary() {
            return dictionary;
          }

          @Override
          public void emit(byte[] frame, Codec codec, int rawBytes) {
            frames.add(frame);
          }
        };
    try (Contexts contexts = new Contexts();
        SpanWriter writer = new SpanWriter(contexts, settings, host, ids, 7, 0, -1)) {
      for (LogRecord record : records) {
        writer.append(record);
        int pause = pauses == null ? -1 : pauses.nextInt(200);
        if (pause == 0) {
          writer.rest();
        } else if (pause > 180) {
          writer.flush();
        }
      }
      writer.endSpan();
    }
    return frames;
  }

  /** A follower that throws what it cannot decode. */
  public static SpanFollower follower(Contexts contexts, Dictionary dictionary) {
    return new SpanFollower(
        contexts,
        dictionary == null ? Dictionary.NONE : id -> dictionary,
        new SpanFollower.Listener() {
          @Override
          public void used(Frame frame, Frame head) {}

          @Override
          public void failed(Frame frame, DamagedException cause) {
            throw cause;
          }
        });
  }

  /** Seeks, feeds all frames, and adds what comes out to {@code out} until it has {@code most}. */
  public static void read(
      SpanFollower follower, List<byte[]> frames, long from, int most, List<LogRecord> out) {
    follower.seek(from);
    for (int i = 0; i < frames.size() && out.size() < most; i++) {
      follower.add(Frame.parse(frames.get(i), i));
      for (List<LogRecord> more; (more = follower.next()) != null; ) {
        out.addAll(more);
      }
    }
  }

  public static List<LogRecord> read(List<byte[]> frames, Dictionary dictionary, long from) {
    try (Contexts contexts = new Contexts();
        SpanFollower follower = follower(contexts, dictionary)) {
      List<LogRecord> records = new ArrayList<>();
      read(follower, frames, from, Integer.MAX_VALUE, records);
      return records;
    }
  }

  public static List<LogRecord> from(List<LogRecord> records, long offset) {
    return records.stream().filter(record -> record.offset() >= offset).toList();
  }
}
