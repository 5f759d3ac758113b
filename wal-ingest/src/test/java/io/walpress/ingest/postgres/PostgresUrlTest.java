package io.walpress.ingest.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.walpress.codec.WalpressException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PostgresUrlTest {
  @TempDir Path home;

  private PostgresUrl url(String text, String... variables) {
    Map<String, String> environment = new HashMap<>(Map.of("HOME", home.toString()));
    for (int i = 0; i < variables.length; i += 2) {
      environment.put(variables[i], variables[i + 1]);
    }
    return new PostgresUrl(text, environment);
  }

  private static Properties properties(PostgresUrl url) {
    return url.properties(url.hosts().get(0));
  }

  @Test
  void readsHostsAsPsqlDoes() {
    assertThat(url(" postgres://u@a:1,b,[::1]:3/db ")).hasToString("a:1,b:5432,[::1]:3");
    assertThat(url("postgresql:///db?host=a,b&port=1,2")).hasToString("a:1,b:2");
    assertThat(url("postgresql://", "PGHOST", "h", "PGPORT", "7")).hasToString("h:7");
  }

  @Test
  void ofSeveralHostsOnlyAPrimaryWillDoUnlessTheUrlSaysSo() {
    assertThat(url("postgresql://a").accepts(true)).isTrue();
    assertThat(url("postgresql://a,b").accepts(true)).isFalse();
    assertThat(url("postgresql://a,b?target_session_attrs=any").accepts(true)).isTrue();
  }

  @Test
  void thePasswordComesFromTheUrlThenTheEnvironmentThenTheFile() throws IOException {
    Path file =
        Files.writeString(
            home.resolve(".pgpass"), "b:*:*:*:no\na:5432:replication:u:from\\:file\n");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
    assertThat(properties(url("postgresql://u:p%2F+@x@a", "PGPASSWORD", "env")))
        .containsEntry("password", "p/+@x");
    assertThat(properties(url("postgresql://u@a", "PGPASSWORD", "env")))
        .containsEntry("password", "env");
    assertThat(properties(url("postgresql://u@a"))).containsEntry("password", "from:file");
  }

  @Test
  void aRootCertificateIsCheckedAsLibpqWould() {
    assertThat(properties(url("postgresql://a?sslmode=require&sslrootcert=/ca.pem")))
        .containsEntry("sslmode", "verify-ca");
    assertThat(properties(url("postgresql://a?sslrootcert=system")))
        .containsEntry("sslmode", "verify-full");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "postgresql://u:sec/ret@h",
        "postgresql://u:secret%@h",
        "host=h password=secret",
        "postgresql://u:secret@h:99999",
        "postgresql://u:12/ret@h",
        "postgresql://h?pass=secret",
        "postgresql://u:secret@%2Ftmp"
      })
  void aRefusalShowsNoPassword(String text) {
    assertThatThrownBy(() -> url(text))
        .isInstanceOf(WalpressException.class)
        .hasMessageNotContaining("secret")
        .hasMessageNotContaining("sec/")
        .hasNoCause();
  }
}
