package io.walpress.codec.zstd;

import com.github.luben.zstd.EndDirective;
import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import io.walpress.codec.Batch;
import io.walpress.codec.Bytes;
import io.walpress.codec.Codec;
import io.walpress.codec.Encoder;
import io.walpress.codec.PlainForm;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The writing side of {@link ZstdCodec}. */
final class ZstdEncoder implements Encoder {
  /** The window, and level 3's tables and block buffers. */
  private static final long CONTEXT_BYTES = (1 << ZstdCodec.WINDOW_LOG) + (1536 << 10);

  private final ZstdCompressCtx context = new ZstdCompressCtx();
  private final PlainForm form = new PlainForm();
  private final int level;

  ZstdEncoder(int level) {
    this.level = level;
  }

  @Override
  public void reset(Codec.@Nullable StartingState start) {
    context.reset();
    context.setLevel(level).setWindowLog(ZstdCodec.WINDOW_LOG);
    context.setMagicless(true).setChecksum(false).setDictID(false);
    if (start instanceof ZstdCodec.Tables tables) {
      context.loadDict(tables.compress());
    }
  }

  @Override
  public void encode(Batch batch, Bytes out) {
    form.write(
        batch,
        out,
        part -> push(ByteBuffer.wrap(part.array(), 0, part.size()), EndDirective.CONTINUE, out));
    push(ByteBuffer.allocate(0), EndDirective.FLUSH, out);
  }

  private void push(ByteBuffer source, EndDirective directive, Bytes out) {
    boolean flushed;
    do {
      byte[] array = out.reserve((int) Zstd.compressBound(source.remaining()) + 4096);
      ByteBuffer target = ByteBuffer.wrap(array, out.size(), array.length - out.size());
      flushed = context.compressByteBufferStream(target, source, directive);
      out.resize(target.position());
    } while (source.hasRemaining() || (directive == EndDirective.FLUSH && !flushed));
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
