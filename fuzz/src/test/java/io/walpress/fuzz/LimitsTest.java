package io.walpress.fuzz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.walpress.catalog.EntryKind;
import io.walpress.codec.Batch;
import io.walpress.codec.ByteReader;
import io.walpress.codec.Bytes;
import io.walpress.codec.Codecs;
import io.walpress.codec.DamagedException;
import io.walpress.codec.WalpressException;
import io.walpress.file.FileSeeker;
import io.walpress.file.TestFiles;
import io.walpress.frame.Dictionary;
import io.walpress.frame.Forger;
import io.walpress.frame.Frame;
import io.walpress.ingest.lines.Lines;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A size past its limit is refused before anything is allocated for it. */
class LimitsTest {
  @BeforeAll
  static void heapIsSmall() {
    assertThat(Runtime.getRuntime().maxMemory()).isLessThanOrEqualTo(256 << 20);
  }

  @Test
  void frameAtTheLimitsIsTaken() {
    Frame frame = Frame.parse(head(Batch.MAX_BYTES, Batch.MAX_RECORDS), 0);
    assertThat(frame.header().bytes()).isEqualTo(Batch.MAX_BYTES);
    assertThat(frame.header().records()).isEqualTo(Batch.MAX_RECORDS);
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 1 << 30, 1L << 32, Long.MAX_VALUE})
  void claimedSizesAreRefused(long excess) {
    assertRefusedAtOnce(() -> Frame.parse(head(Batch.MAX_BYTES + excess, 1), 0));
    assertRefusedAtOnce(() -> Frame.parse(head(1, Batch.MAX_RECORDS + excess), 0));

    Bytes file = new Bytes();
    file.put(ContainerTarget.START);
    file.putVarint(Frame.MAX_BYTES + excess);
    file.put(head(1, 1));
    assertRefusedAtOnce(() -> TestFiles.frames(file.toArray()));

    Bytes entry = new Bytes();
    entry.putVarint(excess);
    assertRefusedAtOnce(() -> EntryKind.getText(new ByteReader(entry.toArray())));
    assertRefusedAtOnce(() -> EntryKind.getList(new ByteReader(entry.toArray()), ByteReader::get));
  }

  @Test
  void seekTableOfAGibibyteIsRefused(@TempDir Path dir) throws IOException {
    try (FileChannel sparse =
        FileChannel.open(
            dir.resolve("large.wp"),
            StandardOpenOption.CREATE,
            StandardOpenOption.READ,
            StandardOpenOption.WRITE)) {
      sparse.write(ByteBuffer.wrap(ContainerTarget.START));
      sparse.write(
          ByteBuffer.allocate(8).order(ByteOrder.LITTLE_ENDIAN).putInt(0, 1 << 30), 1L << 31);
      assertRefusedAtOnce(
          () -> FileSeeker.copy(sparse, 0, 1, Dictionary.NONE, OutputStream.nullOutputStream()));
    }
  }

  @Test
  void oversizedDictionaryIsRefused() {
    assertThatThrownBy(() -> Dictionary.of(Codecs.ZSTD, new byte[Dictionary.MAX_STORED_BYTES]))
        .isInstanceOf(DamagedException.class);
  }

  @Test
  void lineWithoutEndIsRefusedAtTheLimit() {
    InputStream endless =
        new InputStream() {
          @Override
          public int read() {
            return 'x';
          }

          @Override
          public int read(byte[] into, int from, int length) {
            Arrays.fill(into, from, from + length, (byte) 'x');
            return length;
          }
        };
    assertThatThrownBy(() -> Lines.read(endless, line -> {}))
        .isInstanceOf(WalpressException.class)
        .hasMessageContaining("MiB");
  }

  private static void assertRefusedAtOnce(ThrowingCallable read) {
    // The first time loads classes.
    assertThatThrownBy(read).isInstanceOf(DamagedException.class);
    long before = allocatedBytes();
    assertThatThrownBy(read).isInstanceOf(DamagedException.class);
    assertThat(allocatedBytes() - before).isLessThan(1 << 20);
  }

  private static long allocatedBytes() {
    return ManagementFactory.getPlatformMXBean(com.sun.management.ThreadMXBean.class)
        .getCurrentThreadAllocatedBytes();
  }

  /** The first frame of a span in a topic, with no body. */
  private static byte[] head(long bytes, long records) {
    Bytes header = new Bytes();
    header.put(new byte[] {(byte) 0xB1, 5, 0});
    header.putVarint(bytes);
    header.putVarint(Codecs.ZSTD.id());
    header.putLong(1);
    header.putVarint(records);
    header.putVarint(Batch.MAX_RECORDS);
    header.putSignedVarint(0);
    header.putLong(1);
    return Forger.frame(header.toArray(), new byte[0]);
  }
}
