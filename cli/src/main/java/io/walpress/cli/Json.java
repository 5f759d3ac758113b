package io.walpress.cli;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;

/** What {@code --json} prints. */
final class Json {
  private static final ObjectMapper MAPPER = new ObjectMapper();

  private Json() {}

  /** Prints a record, map or list as one line. */
  static void print(Streams streams, Object value) throws IOException {
    streams.println(MAPPER.writeValueAsString(value));
  }
}
