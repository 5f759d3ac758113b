package io.walpress.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.walpress.codec.Header;
import io.walpress.frame.LogRecord;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;

/**
 * A {@code walpress replay} process, each of whose records must be the next of the {@link Load}.
 */
final class Replay {
  private final AtomicLongArray nextOffsets = new AtomicLongArray(Load.PARTITIONS);
  private final Node node;
  private final CompletableFuture<Void> reading;

  Replay(Processes processes, String name, List<String> options) {
    List<String> arguments = new ArrayList<>(List.of("replay", "--format", "json"));
    arguments.addAll(options);
    node = processes.walpress(name, arguments);
    InputStream out = node.startReading();
    reading = CompletableFuture.runAsync(() -> check(out), Threads::start);
  }

  private void check(InputStream out) {
    try (MappingIterator<JsonNode> lines =
        new ObjectMapper().readerFor(JsonNode.class).readValues(out)) {
      while (lines.hasNext()) {
        JsonNode line = lines.next();
        int partition = line.get("partition").asInt();
        LogRecord expected = Load.record(partition, nextOffsets.get(partition));
        if (!expected.equals(parse(line))) {
          throw new AssertionError(node + " should give " + expected + ", but gave " + line);
        }
        nextOffsets.incrementAndGet(partition);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static LogRecord parse(JsonNode line) {
    List<Header> headers = new ArrayList<>();
    for (JsonNode header : line.get("headers")) {
      headers.add(new Header(header.get("name").asText(), bytes(header.get("value"))));
    }
    return new LogRecord(
        line.get("offset").asLong(),
        line.get("timestamp").asLong(),
        LogRecord.TimeType.CREATE,
        bytes(line.get("key")),
        headers,
        bytes(line.get("value")));
  }

  private static byte[] bytes(JsonNode text) {
    return text.isNull() ? null : text.asText().getBytes(UTF_8);
  }

  /** Fails if it has ended, or has given a wrong record. */
  void assertFollowing() {
    if (reading.isDone()) {
      reading.join();
      throw new AssertionError(node + " has ended:\n" + node.log());
    }
  }

  /** For one that follows: waits until it has given all below that offset, in every partition. */
  void awaitOffset(long endOffset) {
    Waits.until(
        node.toString(),
        () -> reading.isDone() || positions().stream().allMatch(next -> next >= endOffset));
    assertFollowing();
    assertThat(positions()).containsOnly(endOffset);
  }

  /** For one that ends by itself: checks that it gives all below that offset, and no more. */
  void awaitEndAt(long endOffset) {
    reading.join();
    assertThat(node.awaitExit()).as(node::log).isZero();
    assertThat(positions()).containsOnly(endOffset);
  }

  private List<Long> positions() {
    return IntStream.range(0, Load.PARTITIONS).mapToObj(nextOffsets::get).toList();
  }
}
