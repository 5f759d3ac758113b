package io.walpress.options;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.walpress.frame.Settings;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

class ConventionsTest {
  @Command(mixinStandardHelpOptions = true)
  static final class Sample {
    @Mixin CodecOptions codec;

    @Option(names = "--keep-raw")
    Duration keepRaw;

    @Option(names = "--topic", required = true)
    String topic;

    @Option(names = "--force")
    boolean force;
  }

  @ParameterizedTest
  @CsvSource({
    "512,512",
    "512B,512",
    "64KiB,65536",
    "64kb,65536",
    "4m,4194304",
    "4Mi,4194304",
    "' 1.5 GiB ',1610612736"
  })
  void readsSizes(String text, long bytes) {
    assertThat(ByteSize.parse(text).bytes()).isEqualTo(bytes);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "-1", "4x", "MiB", "1,5m", "9999999999t"})
  void refusesWhatIsNoSize(String text) {
    assertThatThrownBy(() -> ByteSize.parse(text)).hasMessageContaining("'" + text + "'");
  }

  @ParameterizedTest
  @CsvSource({"0,0 B", "1023,1023 B", "1024,1.0 KiB", "17301504,16.5 MiB"})
  void showsSizes(long bytes, String text) {
    assertThat(ByteSize.format(bytes)).isEqualTo(text);
  }

  @ParameterizedTest
  @CsvSource({
    "0,PT0S",
    "500ms,PT0.5S",
    "30S,PT30S",
    "5min,PT5M",
    "1h30m,PT90M",
    "1.5h,PT90M",
    "7 days,P7D"
  })
  void readsDurations(String text, Duration duration) {
    assertThat(Durations.parse(text)).isEqualTo(duration);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "30", "1h30", "-1s", "1 month"})
  void refusesWhatIsNoDuration(String text) {
    assertThatThrownBy(() -> Durations.parse(text)).hasMessageContaining("with a unit");
  }

  @Test
  void environmentFillsWhatTheCommandLineLeavesOut() {
    Map<String, String> environment =
        Map.of(
            "WALPRESS_CODEC", "ZSTD",
            "WALPRESS_BOUNDARY", "1k",
            "WALPRESS_FRAME", "",
            "WALPRESS_KEEP_RAW", "2h",
            "WALPRESS_TOPIC", "a$$b${sys:user.name}$",
            "WALPRESS_FORCE", "1",
            "WALPRESS_VERSION", "0.1");
    Sample sample = new Sample();

    Conventions.apply(new CommandLine(sample), environment).parseArgs("--boundary", "2m");

    assertThat(sample.codec.settings()).isEqualTo(new Settings("zstd", 2 << 20, 1 << 20));
    assertThat(sample.keepRaw).hasHours(2);
    assertThat(sample.topic).isEqualTo("a$$b${sys:user.name}$");
    assertThat(sample.force).isTrue();
  }
}
