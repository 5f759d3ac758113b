package io.walpress.golden;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.walpress.codec.Batch;
import io.walpress.codec.Bytes;
import io.walpress.codec.Codec;
import io.walpress.codec.Codecs;
import io.walpress.codec.text.EventSamples;
import io.walpress.codec.text.OddText;
import io.walpress.codec.wal.RareWal;
import io.walpress.codec.wal.WalAddress;
import io.walpress.codec.wal.WalSamples;
import io.walpress.file.TestFiles;
import io.walpress.frame.Dictionary;
import io.walpress.frame.LogRecord;
import io.walpress.frame.Settings;
import io.walpress.frame.TestLogs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** Some input, and what today's encoders store for it. The dictionary may be null. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Example(String name, byte[] decoded, byte[] stored, Dictionary dictionary) {
  /** Writes the golden files of a new format version into the folder that is given. */
  public static void main(String[] arguments) throws IOException, NoSuchAlgorithmException {
    GoldenFolder golden = new GoldenFolder(Files.createDirectory(Path.of(arguments[0])));
    List<String> digests = new ArrayList<>();
    for (Example example : all()) {
      Files.write(golden.folder().resolve(example.name), example.stored);
      if (example.dictionary != null) {
        Files.write(golden.dictionaryFile(example.name), example.dictionary.toBytes());
      }
      digests.add(GoldenFolder.digest(example.decoded) + "  " + example.name);
    }
    Files.write(golden.digests(), digests);
  }

  static List<Example> all() {
    List<Example> all = new ArrayList<>();
    byte[] wal = WalSamples.POSTGRES_15.segment();
    byte[] lines = TestLogs.lines(new Random(1), 300_000);
    for (Codec codec : Codecs.ALL) {
      String name = codec.name();
      byte[] input =
          switch (name) {
            case "wal" -> wal;
            case "text" -> text();
            default -> lines;
          };
      all.add(file(name, input, new Settings(name, 1 << 20, 100_003), null));
      byte[] start = Arrays.copyOf(input, 100_000);
      Dictionary dictionary = train(codec, input);
      all.add(file(name + "-trained", start, new Settings(name, 32 << 10, 8 << 10), dictionary));
      List<LogRecord> odd = TestLogs.records(new Random(2), 150, input);
      all.add(topic(name + "-odd", odd, new Settings(name, 16 << 10, 2 << 10), null));
    }
    byte[] noise = new byte[40_000];
    new Random(6).nextBytes(noise);
    Bytes mixed = new Bytes();
    List.of(Arrays.copyOf(lines, 100), noise, Arrays.copyOf(lines, 5000)).forEach(mixed::put);
    all.add(file("lz4-stored", mixed.toArray(), new Settings("lz4", 1 << 20, 40_000), null));
    all.add(file("wal-rare", RareWal.bytes(), new Settings("wal", 16 << 20, 700_001), null));
    all.add(topic("text-rare", RareText.records(), new Settings("text", 16 << 20, 1 << 20), null));
    Dictionary eventDictionary = train(Codecs.byName("text"), events());
    all.add(
        topic(
            "events-trained", events(), new Settings("auto", 32 << 10, 8 << 10), eventDictionary));
    all.add(file("spans", lines, new Settings("auto", 64 << 10, 64 << 10), null));
    all.add(file("empty", new byte[0], Settings.DEFAULT, null));
    all.add(
        topic(
            "wal-runs", runs(WalSamples.POSTGRES_18), new Settings("auto", 1 << 20, 20_000), null));
    all.add(topic("text-events", events(), new Settings("auto", 1 << 20, 64 << 10), null));
    return all;
  }

  private static Example file(String name, byte[] input, Settings settings, Dictionary dictionary) {
    return new Example(
        name + ".wp", input, TestFiles.compress(input, settings, dictionary), dictionary);
  }

  private static Example topic(
      String name, List<LogRecord> records, Settings settings, Dictionary dictionary) {
    Bytes stored = new Bytes();
    for (byte[] frame : TestLogs.write(records, settings, dictionary, null)) {
      stored.putVarint(frame.length);
      stored.put(frame);
    }
    return new Example(
        name + ".frames", GoldenFolder.listing(records), stored.toArray(), dictionary);
  }

  private static Dictionary train(Codec codec, byte[] input) {
    List<Batch> samples = new ArrayList<>();
    for (int at = 20_000; at < 120_000; at += 2000) {
      Batch sample = new Batch();
      sample.addValue(input, at, 2000);
      samples.add(sample);
    }
    return Dictionary.of(codec, codec.train(samples, codec.name().equals("text") ? 64_000 : 8000));
  }

  private static Dictionary train(Codec codec, List<LogRecord> records) {
    Batch sample = new Batch();
    records.subList(0, 200).forEach(each -> sample.add(each.key(), each.headers(), each.value()));
    return Dictionary.of(codec, codec.train(List.of(sample), 64_000));
  }

  /** Each kind of line, odd values, optional members, prose with CRLF, and binary data. */
  private static byte[] text() {
    Random random = new Random(3);
    Bytes text = new Bytes();
    for (EventSamples.Kind kind : EventSamples.Kind.values()) {
      text.put(EventSamples.lines(kind, 1, 60_000));
    }
    for (int i = 0; i < 8; i++) {
      text.put(OddText.lines(random, 60));
    }
    for (int line = 0; line < 200; line++) {
      StringBuilder members = new StringBuilder("{\"n\":" + line);
      for (char key = 'a'; key < 'm'; key++) {
        members.append(random.nextBoolean() ? ",\"" + key + "\":\"yes\"" : "");
      }
      text.put((members + "}\n").getBytes(UTF_8));
    }
    text.put(
        "The ferry stopped, and NOBODY had thought to lay in coal.\r\n".repeat(3).getBytes(UTF_8));
    byte[] noise = new byte[600];
    random.nextBytes(noise);
    text.put(noise);
    return text.toArray();
  }

  private static List<LogRecord> runs(WalSamples sample) {
    Random random = new Random(4);
    byte[] wal = sample.written();
    List<LogRecord> runs = new ArrayList<>();
    for (int at = 0, end; at < wal.length; at = end) {
      end = Math.min(wal.length, at + 1 + random.nextInt(16_000));
      byte[] key = new WalAddress(1, sample.header().startLsn() + at).toKey();
      byte[] run = Arrays.copyOfRange(wal, at, end);
      runs.add(new LogRecord(runs.size(), at, LogRecord.TimeType.CREATE, key, List.of(), run));
    }
    return runs;
  }

  private static List<LogRecord> events() {
    EventSamples changes = new EventSamples(EventSamples.Kind.CHANGE_EVENTS, 5);
    EventSamples lines = new EventSamples(EventSamples.Kind.JSON_LOG, 5);
    List<LogRecord> records = new ArrayList<>();
    for (int i = 0; i < 600; i++) {
      EventSamples.Event event = (i % 3 == 0 ? lines : changes).next();
      records.add(
          new LogRecord(
              i,
              1000 + i,
              LogRecord.TimeType.LOG_APPEND,
              event.key(),
              event.headers(),
              event.value()));
    }
    return records;
  }
}
