package io.walpress.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One header of a record. Its array is shared, not copied. */
@SuppressWarnings("ArrayRecordComponent") // equals and hashCode compare the content.
public record Header(String name, byte @Nullable [] value) {
  /**
   * Appends the name's length as a varint, the name, the value's length + 1 (0 is null), and it.
   */
  public void write(Bytes out) {
    byte[] nameBytes = name.getBytes(UTF_8);
    out.putVarint(nameBytes.length);
    out.put(nameBytes);
    out.putVarint(value == null ? 0 : value.length + 1L);
    if (value != null) {
      out.put(value);
    }
  }

  /** Reads headers until {@code in} ends. */
  public static List<Header> readAll(ByteReader in) {
    List<Header> headers = new ArrayList<>();
    while (in.remaining() > 0) {
      String name = new String(in.getBytes(in.getCount(in.remaining())), UTF_8);
      int length = in.getCount(in.remaining()) - 1;
      headers.add(new Header(name, length < 0 ? null : in.getBytes(length)));
    }
    return headers;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Header that
        && name.equals(that.name)
        && Arrays.equals(value, that.value);
  }

  @Override
  public int hashCode() {
    return 31 * name.hashCode() + Arrays.hashCode(value);
  }
}
