package io.walpress.codec.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.walpress.codec.Header;
import java.io.ByteArrayOutputStream;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.UUID;

/** An endless, seeded source of made-up JSON events and log lines. For one thread at a time. */
public final class EventSamples {
  /** What to write. */
  public enum Kind {
    /** Updates of a table's rows in Debezium's envelope, keyed by row id. */
    CHANGE_EVENTS,
    /** A service's JSON log, with optional fields and a trace id that is also a header. */
    JSON_LOG,
    /** A web server's combined log. */
    ACCESS_LOG,
    /** A Java application's log, in which some events are several lines of stack trace. */
    APPLICATION_LOG,
    /** Pairs of {@code key=value}. */
    LOGFMT,
    /** Comma-separated rows, some with empty columns. */
    CSV
  }

  /** One record. Its value has no newline at the end, and its key may be null. */
  @SuppressWarnings("ArrayRecordComponent") // Tests compare the parts.
  public record Event(byte[] key, List<Header> headers, byte[] value) {}

  private static final List<String> WORDS =
      List.of(
          ("cart order item price search account invoice token session report image stock review"
                  + " coupon address payment refund basket profile message export window garden")
              .split(" ", -1));
  private static final List<String> AGENTS =
      List.of(
          "Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0",
          "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 Chrome/126.0.0.0",
          "Mozilla/5.0 (iPhone; CPU iPhone OS 17_5 like Mac OS X) Mobile/15E148 Safari/604.1",
          "curl/8.5.0");
  private static final List<String> STATES = List.of("active", "trial", "overdue", "closed");
  private static final DateTimeFormatter ISO = format("yyyy-MM-dd'T'HH:mm:ss.SSSSSS'Z'");
  private static final DateTimeFormatter LOG4J = format("yyyy-MM-dd HH:mm:ss,SSS");
  private static final DateTimeFormatter APACHE = format("dd/MMM/yyyy:HH:mm:ss Z");
  private static final int USERS = 2000;

  private static final class User {
    UUID id;
    String name;
    String address;
    String agent;
    int cents;
    int version;
  }

  private final Kind kind;
  private final Random random;
  private final List<User> users = new ArrayList<>();
  private long micros = 1_767_225_600_000_000L;
  private long sequence = 40_000_000;

  public EventSamples(Kind kind, long seed) {
    this.kind = kind;
    this.random = new Random(seed);
  }

  /** At least that many bytes of values, each followed by a newline. */
  public static byte[] lines(Kind kind, long seed, int minBytes) {
    EventSamples samples = new EventSamples(kind, seed);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    while (out.size() < minBytes) {
      out.writeBytes(samples.next().value());
      out.write('\n');
    }
    return out.toByteArray();
  }

  public Event next() {
    micros += random.nextInt(20_000);
    User user = user();
    return switch (kind) {
      case CHANGE_EVENTS -> changeEvent(user);
      case JSON_LOG -> jsonLog(user);
      case ACCESS_LOG -> plain(accessLog(user));
      case APPLICATION_LOG -> plain(applicationLog(user));
      case LOGFMT -> plain(logfmt(user));
      case CSV -> plain(csv(user));
    };
  }

  private Event changeEvent(User user) {
    String before = user.version == 0 ? "null" : row(user);
    user.cents += random.nextInt(5000);
    user.version++;
    sequence += 8L * (10 + random.nextInt(40));
    String value =
        text(
            "{\"before\":%s,\"after\":%s,\"source\":{\"connector\":\"postgresql\",\"db\":\"crm\","
                + "\"table\":\"accounts\",\"ts_ms\":%d,\"ts_us\":%d,\"lsn\":%d},\"op\":\"%s\"}",
            before, row(user), micros / 1000, micros, sequence, user.version == 1 ? "c" : "u");
    return new Event(bytes(text("{\"id\":\"%s\"}", user.id)), List.of(), bytes(value));
  }

  private static String row(User user) {
    return text(
        "{\"id\":\"%s\",\"email\":\"%s@example.org\",\"state\":\"%s\",\"balance\":%d.%02d,"
            + "\"last_ip\":%s,\"version\":%d}",
        user.id,
        user.name,
        STATES.get(user.version / 16 % STATES.size()),
        user.cents / 100,
        user.cents % 100,
        user.version < 2 ? "null" : '"' + user.address + '"',
        user.version);
  }

  private Event jsonLog(User user) {
    String trace = hex() + hex();
    StringBuilder line = new StringBuilder();
    line.append(text("{\"time\":\"%s\",\"level\":\"%s\",", now(ISO), level()));
    line.append(text("\"trace_id\":\"%s\",\"pod\":\"api-7d9f-%s\"", trace, WORDS.get(skewed(4))));
    if (random.nextInt(4) > 0) {
      line.append(text(",\"user\":{\"id\":\"%s\",\"name\":\"%s\"}", user.id, user.name));
    }
    if (random.nextBoolean()) {
      line.append(text(",\"http\":{\"path\":\"%s\",\"status\":%d}", path(), status()));
    }
    line.append(text(",\"msg\":\"%s\"}", message(user)));
    List<Header> headers =
        List.of(
            new Header("content-type", bytes("application/json")),
            new Header("traceparent", bytes("00-" + trace + "-" + hex() + "-01")));
    return new Event(bytes(trace), headers, bytes(line.toString()));
  }

  private String accessLog(User user) {
    return text(
        "%s - %s [%s] \"%s %s HTTP/1.1\" %d %d \"-\" \"%s\"",
        user.address,
        user.cents % 3 == 0 ? user.name : "-",
        now(APACHE),
        random.nextInt(6) == 0 ? "POST" : "GET",
        path(),
        status(),
        skewed(60_000),
        user.agent);
  }

  private String applicationLog(User user) {
    String level = level();
    StringBuilder line = new StringBuilder();
    line.append(text("%s %-5s [worker-%d] ", now(LOG4J), level, random.nextInt(8)));
    line.append(text("org.example.%s.Service - %s", WORDS.get(skewed(6)), message(user)));
    if (level.equals("ERROR")) {
      line.append("\njava.lang.IllegalStateException: no such ").append(word());
      for (int frame = skewed(6); frame < WORDS.size(); frame++) {
        String name = WORDS.get(frame);
        line.append(
            text("\n\tat org.example.%s.Handler.run(Handler.java:%d)", name, 7 * frame + 9));
      }
    }
    return line.toString();
  }

  private String logfmt(User user) {
    return text(
        "ts=%s level=%s msg=\"%s\" user=%s path=%s took=%d.%dms",
        now(ISO), level(), message(user), user.name, path(), skewed(900), random.nextInt(10));
  }

  private String csv(User user) {
    return text(
        "%d,%s,%s,%s,%s,%d.%02d,%s",
        sequence++,
        now(ISO),
        user.id,
        user.name,
        word(),
        skewed(500),
        random.nextInt(100),
        random.nextInt(3) == 0 ? "" : STATES.get(skewed(STATES.size())));
  }

  private String message(User user) {
    return switch (skewed(5)) {
      case 0 -> text("request finished in %d ms", skewed(2000));
      case 1 -> text("user %s opened %s %d", user.name, word(), skewed(10_000));
      case 2 -> "cache entry expired";
      case 3 -> text("connection from %s port %d closed", user.address, random.nextInt(65_536));
      default -> text("retrying %s, attempt %d of 5", path(), 1 + skewed(5));
    };
  }

  /** A user, of whom a few are far busier than the rest. */
  private User user() {
    int index = skewed(USERS);
    while (users.size() <= index) {
      User user = new User();
      long high = (random.nextLong() & ~0xF000L) | 0x4000;
      user.id = new UUID(high, (random.nextLong() >>> 2) | Long.MIN_VALUE);
      user.name = word() + "." + word() + random.nextInt(100);
      user.address = text("10.%d.%d.%d", skewed(8), random.nextInt(256), random.nextInt(256));
      user.agent = AGENTS.get(skewed(AGENTS.size()));
      user.cents = random.nextInt(100_000);
      users.add(user);
    }
    return users.get(index);
  }

  private String path() {
    return random.nextInt(3) == 0 ? "/" + word() : "/api/v2/" + word() + "/" + skewed(5000);
  }

  private String level() {
    int roll = random.nextInt(40);
    return roll == 0 ? "ERROR" : roll < 4 ? "WARN" : "INFO";
  }

  private int status() {
    return List.of(200, 200, 200, 304, 404, 500).get(skewed(6));
  }

  private String word() {
    return WORDS.get(skewed(WORDS.size()));
  }

  private String hex() {
    return HexFormat.of().toHexDigits(random.nextLong());
  }

  /** A number below the limit, the small ones most often. */
  private int skewed(int limit) {
    return (int) StrictMath.pow(limit + 1.0, random.nextDouble()) - 1;
  }

  private String now(DateTimeFormatter formatter) {
    return formatter.format(Instant.EPOCH.plusNanos(micros * 1000));
  }

  private static DateTimeFormatter format(String pattern) {
    return DateTimeFormatter.ofPattern(pattern, Locale.US).withZone(ZoneOffset.UTC);
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation is on no test's class path.
  private static String text(String format, Object... arguments) {
    return String.format(Locale.ROOT, format, arguments);
  }

  private static Event plain(String value) {
    return new Event(null, List.of(), bytes(value));
  }

  private static byte[] bytes(String text) {
    return text.getBytes(UTF_8);
  }
}
