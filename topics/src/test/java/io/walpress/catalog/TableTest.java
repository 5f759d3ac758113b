package io.walpress.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.walpress.frame.LogRecord;
import io.walpress.topics.Logs;
import java.lang.reflect.Proxy;
import java.util.ArrayDeque;
import java.util.List;
import org.junit.jupiter.api.Test;

class TableTest {
  @Test
  void entryThatIsOverwrittenAndCompactedDuringARefreshIsNotMissed() {
    ArrayDeque<Object> answers =
        new ArrayDeque<>(
            List.of(
                new Logs.Range(0, 2),
                // Partition 7's entry was at offset 0.
                new Logs.Slice(List.of(entry(1, 8)), 2, false),
                new Logs.Range(0, 3),
                new Logs.Slice(List.of(entry(2, 7)), 3, false)));
    Logs logs =
        (Logs)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Logs.class},
                (proxy, method, arguments) -> answers.remove());
    Table table = new Table(logs, "log.catalog");

    table.refresh();

    assertThat(table.values(Catalog.PROBLEM)).containsExactly("of 8", "of 7");
    assertThat(answers).isEmpty();
  }

  private static LogRecord entry(long offset, int partition) {
    String key = Catalog.PROBLEM.key(partition);
    byte[] value = Catalog.PROBLEM.encode(key, "of " + partition);
    return new LogRecord(
        offset, 0, LogRecord.TimeType.CREATE, key.getBytes(UTF_8), List.of(), value);
  }
}
