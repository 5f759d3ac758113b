package io.walpress.codec.wal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.walpress.codec.WalpressException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LsnTest {
  @Test
  void formatsAsPostgresDoes() {
    assertThat(Lsn.format(0x16B3748)).isEqualTo("0/16B3748");
    assertThat(Lsn.format(-1)).isEqualTo("FFFFFFFF/FFFFFFFF");
  }

  @ParameterizedTest
  @ValueSource(strings = {"A/F16B3748", "a/f16b3748", "0000000A/F16b3748", " A/F16B3748\n"})
  void parsesWhatPeopleType(String text) {
    assertThat(Lsn.parse(text)).isEqualTo(0xA_F16B_3748L);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "16B3748", "0/", "0/123456789", "-1/0", "0x0/1", "0/1/2", "g/1"})
  void refusesAnythingElse(String text) {
    assertThatThrownBy(() -> Lsn.parse(text))
        .isInstanceOf(WalpressException.class)
        .hasMessageContaining("'" + text + "' is not an LSN");
  }
}
