package io.walpress.codec.zstd;

import com.github.luben.zstd.ZstdDecompressCtx;
import io.walpress.codec.Batch;
import io.walpress.codec.ByteReader;
import io.walpress.codec.Codec;
import io.walpress.codec.DamagedException;
import io.walpress.codec.Decoder;
import io.walpress.codec.PlainForm;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The reading side of {@link ZstdCodec}. */
final class ZstdDecoder implements Decoder {
  /** The window, and the entropy tables and block buffers. */
  private static final long CONTEXT_BYTES = (1 << ZstdCodec.WINDOW_LOG) + (512 << 10);

  private final ZstdDecompressCtx context = new ZstdDecompressCtx();
  private final PlainForm form = new PlainForm();

  @Override
  public void reset(Codec.@Nullable StartingState start) {
    context.reset();
    context.setMagicless(true).setLongMax(ZstdCodec.WINDOW_LOG);
    if (start instanceof ZstdCodec.Tables tables) {
      context.loadDict(tables.decompress());
    }
  }

  @Override
  public void decode(ByteReader in, int records, int bytes, Batch out) {
    form.read(in, records, bytes, out, (into, length) -> pull(in, into, length));
  }

  private void pull(ByteReader in, byte[] into, int length) {
    ByteBuffer target = ByteBuffer.wrap(into, 0, length);
    while (target.hasRemaining()) {
      ByteBuffer source = ByteBuffer.wrap(in.array(), in.position(), in.remaining());
      int filled = target.position();
      context.decompressByteBufferStream(target, source);
      int consumed = source.position() - in.position();
      if (consumed == 0 && target.position() == filled) {
        throw new DamagedException("it ends too early");
      }
      in.take(consumed);
    }
  }

  @Override
  public long memoryBytes() {
    return CONTEXT_BYTES + form.memoryBytes();
  }

  @Override
  public void close() {
    context.close();
  }
}
