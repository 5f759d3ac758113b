package io.walpress.codec.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.walpress.codec.Batch;
import io.walpress.codec.ByteReader;
import io.walpress.codec.Codecs;
import io.walpress.codec.text.EventSamples.Event;
import io.walpress.codec.text.EventSamples.Kind;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SizeTest {
  private static final String PROSE =
      "It was late in the year when the ferry stopped running, and nobody on the island, least of"
          + " all the keeper of the light, had thought to lay in coal. \"We shall manage,\" she said.\n";

  @ParameterizedTest
  @EnumSource
  void eventsAreRecognizedAndFarSmallerThanWithZstd(Kind kind) {
    Batch batch = Spans.of(EventSamples.lines(kind, 1, 1 << 20));
    assertThat(Spans.TEXT.recognizes(batch)).isTrue();
    assertThat(Spans.roundTrip(batch)).isLessThan(zstdSize(batch) * 6 / 10);
  }

  @ParameterizedTest
  @EnumSource
  void crlfCostsUnderAPercent(Kind kind) {
    byte[] lf = EventSamples.lines(kind, 2, 200_000);
    byte[] crlf = new String(lf, UTF_8).replace("\n", "\r\n").getBytes(UTF_8);
    assertThat(Spans.roundTrip(crlf)).isLessThan(Spans.roundTrip(lf) * 101 / 100);
  }

  @Test
  void keyThatRepeatsAFieldCostsUnderABit() {
    assertThat(extraBytesPerRecord(Kind.CHANGE_EVENTS)).isLessThan(0.125);
  }

  @Test
  void headersCostLittleMoreThanTheirEightRandomBytes() {
    assertThat(extraBytesPerRecord(Kind.JSON_LOG)).isLessThan(8.5);
  }

  private static double extraBytesPerRecord(Kind kind) {
    EventSamples samples = new EventSamples(kind, 3);
    Batch whole = new Batch();
    Batch valuesOnly = new Batch();
    for (int i = 0; i < 3000; i++) {
      Event event = samples.next();
      whole.add(event.key(), event.headers(), event.value());
      valuesOnly.add(null, List.of(), event.value());
    }
    return (Spans.roundTrip(whole) - Spans.roundTrip(valuesOnly)) / 3000.0;
  }

  @Test
  void optionalMembersCostLittleMoreThanTheBitThatSaysSo() {
    Random random = new Random(5);
    StringBuilder lines = new StringBuilder();
    for (int line = 0; line < 3000; line++) {
      lines.append("{\"n\":").append(line);
      for (char key = 'a'; key < 'a' + 24; key++) {
        lines.append(random.nextBoolean() ? ",\"" + key + "\":\"yes\"" : "");
      }
      lines.append("}\n");
    }
    assertThat(Spans.roundTrip(lines.toString().getBytes(UTF_8))).isLessThan(3000 * 5);
  }

  @Test
  void binaryAndBase64AreNotRecognizedAndStayCloseToZstd() {
    Random random = new Random(4);
    byte[] noise = new byte[300_000];
    random.nextBytes(noise);
    byte[] sparse = new byte[300_000];
    for (int i = 0; i < sparse.length; i += 1 + random.nextInt(9)) {
      sparse[i] = (byte) random.nextInt(40);
    }
    byte[] oneLine = Base64.getEncoder().encode(noise);
    for (byte[] input : List.of(noise, sparse, oneLine, Base64.getMimeEncoder().encode(noise))) {
      Batch batch = Spans.of(input);
      assertThat(Spans.TEXT.recognizes(batch)).isFalse();
      assertThat(Spans.roundTrip(batch)).isLessThan(zstdSize(batch) * 102 / 100);
    }
  }

  @Test
  void linesWithoutTemplatesGoToZstdUntilEventsResume() {
    Random random = new Random(6);
    String[] words = PROSE.split("[ \n]", -1);
    StringBuilder prose = new StringBuilder();
    while (prose.length() < 400_000) {
      prose.append(words[random.nextInt(words.length)]).append(random.nextInt(14) > 0 ? ' ' : '\n');
    }
    Batch first = Spans.of(prose.toString().getBytes(UTF_8));
    List<Batch> span = new ArrayList<>(List.of(first));
    for (int seed = 0; seed < 3; seed++) {
      span.add(Spans.of(EventSamples.lines(Kind.CSV, seed, 200_000)));
    }
    Spans.roundTrip(span, null);
    List<byte[]> coded = Spans.encode(Spans.TEXT, span, null);
    assertThat(new ByteReader(coded.get(0)).getVarint()).as("bulk").isGreaterThan(250_000);
    assertThat(coded.get(0).length).isLessThan(zstdSize(first) * 102 / 100);
    assertThat(new ByteReader(coded.get(3)).getVarint()).as("bulk").isZero();
  }

  @Test
  void proseIsNotRecognized() {
    assertThat(Spans.TEXT.recognizes(Spans.of(PROSE.repeat(50).getBytes(UTF_8)))).isFalse();
  }

  private static int zstdSize(Batch batch) {
    return Spans.encode(Codecs.ZSTD, List.of(batch), null).get(0).length;
  }
}
