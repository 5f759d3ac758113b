package io.walpress.ingest.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.walpress.codec.WalpressException;
import java.net.URL;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.postgresql.jdbcurlresolver.PgPassParser;

/**
 * Where the servers are and how to log in, from a URL and an environment as psql reads them.
 * Immutable. No message of it repeats any part of the URL that could be a password.
 */
public final class PostgresUrl {
  private static final Pattern URL =
      Pattern.compile(
          "(?i:postgres(?:ql)?)://(?:([^:@/]*)(?::([^/]*))?@)?([^/?]*)(?:/([^?@]*))?(?:\\?(.*))?");
  private static final Pattern HOST =
      Pattern.compile("(\\[[\\p{XDigit}:.]+]|[\\w.-]*)(?::(\\d{0,5}))?");

  /** libpq's parameters, each with its environment variable and pgjdbc's name for it, or "". */
  private static final Map<String, List<String>> PARAMETERS =
      new TreeMap<>(
          Map.ofEntries(
              Map.entry("host", List.of("PGHOST", "")),
              Map.entry("port", List.of("PGPORT", "")),
              Map.entry("dbname", List.of("PGDATABASE", "")),
              Map.entry("passfile", List.of("PGPASSFILE", "")),
              Map.entry("target_session_attrs", List.of("PGTARGETSESSIONATTRS", "")),
              Map.entry("user", List.of("PGUSER", "user")),
              Map.entry("password", List.of("PGPASSWORD", "password")),
              Map.entry("application_name", List.of("PGAPPNAME", "ApplicationName")),
              Map.entry("connect_timeout", List.of("PGCONNECT_TIMEOUT", "loginTimeout")),
              Map.entry("channel_binding", List.of("PGCHANNELBINDING", "channelBinding")),
              Map.entry("sslmode", List.of("PGSSLMODE", "sslmode")),
              Map.entry("sslrootcert", List.of("PGSSLROOTCERT", "sslrootcert")),
              Map.entry("sslcert", List.of("PGSSLCERT", "sslcert")),
              Map.entry("sslkey", List.of("PGSSLKEY", "sslkey")),
              Map.entry("sslpassword", List.of("", "sslpassword"))));

  /** One server. */
  public record Host(String name, int port) {
    @Override
    public String toString() {
      return name + ":" + port;
    }
  }

  private final Map<String, String> values = new HashMap<>();
  private final List<Host> hosts = new ArrayList<>();

  public PostgresUrl(String url, Map<String, String> environment) {
    Matcher parts = URL.matcher(url.strip());
    if (!parts.matches()) {
      throw malformed();
    }
    String home = environment.getOrDefault("HOME", System.getProperty("user.home"));
    values.putAll(
        Map.of(
            "host",
            "localhost",
            "port",
            "5432",
            "user",
            System.getProperty("user.name"),
            "application_name",
            "walpress",
            "connect_timeout",
            "5",
            "passfile",
            home + "/.pgpass"));
    PARAMETERS.forEach((name, known) -> put(name, environment.get(known.getFirst())));
    put("user", decode(parts.group(1)));
    put("password", decode(parts.group(2)));
    put("dbname", decode(parts.group(4)));
    put("host", parts.group(3));
    if (parts.group(5) != null) {
      Arrays.stream(parts.group(5).split("&", -1))
          .filter(pair -> !pair.isEmpty())
          .forEach(this::putParameter);
    }
    parseHosts();
    if (!List.of("any", "primary", "read-write", "standby", "read-only").contains(role())) {
      throw new WalpressException(
          "target_session_attrs must be any, primary, read-write, standby or read-only");
    }
  }

  private void putParameter(String pair) {
    String[] sides = pair.split("=", 2);
    if (sides.length < 2 || !PARAMETERS.containsKey(sides[0])) {
      throw new WalpressException(
          "the URL has a parameter that is none of " + String.join(", ", PARAMETERS.keySet()));
    }
    put(sides[0], decode(sides[1]));
  }

  private void parseHosts() {
    String[] names = get("host").split(",", -1);
    String[] ports = get("port").split(",", -1);
    for (int i = 0; i < names.length; i++) {
      if (names[i].matches("(/|%2[Ff]).*")) {
        throw new WalpressException(
            "walpress reaches PostgreSQL by TCP, not by a socket file; name a host, such as localhost");
      }
      Matcher host = HOST.matcher(names[i]);
      if (!host.matches()) {
        throw malformed();
      }
      String port =
          host.group(2) == null || host.group(2).isEmpty()
              ? ports[Math.min(i, ports.length - 1)]
              : host.group(2);
      if (!port.matches("\\d{1,5}") || Integer.parseInt(port) > 0xFFFF) {
        throw malformed();
      }
      hosts.add(
          new Host(host.group(1).isEmpty() ? "localhost" : host.group(1), Integer.parseInt(port)));
    }
  }

  public List<Host> hosts() {
    return List.copyOf(hosts);
  }

  /**
   * Of several hosts only a primary will do by default: a slot left on a standby fills its disk.
   */
  String role() {
    return values.getOrDefault("target_session_attrs", hosts.size() > 1 ? "primary" : "any");
  }

  boolean accepts(boolean standby) {
    return role().equals("any") || standby == List.of("standby", "read-only").contains(role());
  }

  /** A session for SQL, or with {@code extra} for replication. The password file is read anew. */
  Connection connect(Host host, Map<String, String> extra) throws SQLException {
    Properties properties = properties(host);
    properties.putAll(extra);
    return requireNonNull(
        new org.postgresql.Driver()
            .connect(
                "jdbc:postgresql://" + host + "/" + URLEncoder.encode(database(), UTF_8),
                properties));
  }

  Properties properties(Host host) {
    Properties properties = new Properties();
    PARAMETERS.forEach((name, known) -> {
      if (!known.get(1).isEmpty() && values.containsKey(name)) {
        properties.put(known.get(1), get(name));
      }
    });
    String password = values.containsKey("password") ? null : passwordFromFile(host);
    if (password != null) {
      properties.put("password", password);
    }
    // libpq checks the certificate whenever it is given a root; pgjdbc has to be told.
    if (get("sslrootcert").equals("system")) {
      properties.put("sslfactory", "org.postgresql.ssl.DefaultJavaSSLFactory");
      properties.putIfAbsent("sslmode", "verify-full");
    } else if (values.containsKey("sslrootcert") && get("sslmode").equals("require")) {
      properties.put("sslmode", "verify-ca");
    }
    return properties;
  }

  private @Nullable String passwordFromFile(Host host) {
    // pgjdbc takes the file's place only from the process.
    synchronized (PostgresUrl.class) {
      System.setProperty("org.postgresql.pgpassfile", get("passfile"));
      String name = host.name().replaceAll("[\\[\\]]", "");
      return Stream.of("replication", database())
          .map(database -> PgPassParser.getPassword(name, "" + host.port(), database, get("user")))
          .filter(Objects::nonNull)
          .findFirst()
          .orElse(null);
    }
  }

  private String database() {
    return values.getOrDefault("dbname", "postgres");
  }

  private String get(String name) {
    return values.getOrDefault(name, "");
  }

  private void put(String name, @Nullable String value) {
    if (value != null && !value.isEmpty()) {
      values.put(name, value);
    }
  }

  private static @Nullable String decode(@Nullable String text) {
    try {
      return text == null ? null : URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException e) {
      throw malformed();
    }
  }

  private static WalpressException malformed() {
    return new WalpressException(
        "the URL is not of the form postgresql://user@host:port; in a user or password, write / as %2F and % as %25");
  }

  @Override
  public String toString() {
    return hosts.stream().map(Host::toString).collect(Collectors.joining(","));
  }
}
