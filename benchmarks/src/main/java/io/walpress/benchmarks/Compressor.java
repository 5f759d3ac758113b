package io.walpress.benchmarks;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdDecompressCtx;
import io.walpress.codec.Bytes;
import io.walpress.file.MemoryFile;
import io.walpress.frame.Dictionary;
import io.walpress.frame.Settings;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.lwjgl.util.lz4.LZ4;

/** Something to time, from heap to heap on one thread, with its contexts and buffers reused. */
interface Compressor extends AutoCloseable {
  /** Compresses in place of what it held, and returns the stored size. */
  long write(byte[] original) throws IOException;

  void read(OutputStream original) throws IOException;

  @Override
  void close();

  /** Compresses, makes sure that the same bytes come back, and returns the stored size. */
  default long checkedSize(byte[] original) throws IOException {
    long size = write(original);
    ByteArrayOutputStream back = new ByteArrayOutputStream(original.length);
    read(back);
    if (!Arrays.equals(back.toByteArray(), original)) {
      throw new IllegalStateException("other bytes came back");
    }
    return size;
  }

  /** The whole file format: cutting, frames, checksums and the seek table. */
  record Walpress(MemoryFile file) implements Compressor {
    Walpress(Settings settings, @Nullable Dictionary dictionary) {
      this(new MemoryFile(settings, dictionary));
    }

    @Override
    public long write(byte[] original) throws IOException {
      return file.write(original);
    }

    @Override
    public void read(OutputStream original) throws IOException {
      file.read(original);
    }

    @Override
    public void close() {
      file.close();
    }
  }

  /** A bare library's one call for each block, with no checksum and no header of ours. */
  abstract class Blocks implements Compressor {
    private final int blockBytes;
    private final Bytes stored = new Bytes();
    private final Bytes block = new Bytes();
    private final List<Integer> storedLengths = new ArrayList<>();
    private int originalBytes;

    Blocks(int blockBytes) {
      this.blockBytes = blockBytes;
    }

    abstract int compress(byte[] source, int from, int length, byte[] target, int at);

    abstract void decompress(byte[] source, int from, int length, byte[] target, int targetLength);

    @Override
    public long write(byte[] original) {
      stored.clear();
      storedLengths.clear();
      originalBytes = original.length;
      for (long from = 0; from < originalBytes; from += blockBytes) {
        int length = (int) Math.min(blockBytes, originalBytes - from);
        byte[] target = stored.reserve((int) Zstd.compressBound(length));
        int count = compress(original, (int) from, length, target, stored.size());
        storedLengths.add(count);
        stored.resize(stored.size() + count);
      }
      return stored.size();
    }

    @Override
    public void read(OutputStream original) throws IOException {
      int from = 0;
      int left = originalBytes;
      for (int count : storedLengths) {
        int length = Math.min(blockBytes, left);
        decompress(stored.array(), from, count, block.reserve(length), length);
        original.write(block.array(), 0, length);
        from += count;
        left -= length;
      }
    }
  }

  /** zstd-jni at level 3. */
  final class BareZstd extends Blocks {
    private final ZstdCompressCtx compressor = new ZstdCompressCtx().setLevel(3);
    private final ZstdDecompressCtx decompressor = new ZstdDecompressCtx();

    BareZstd(int blockBytes) {
      super(blockBytes);
    }

    @Override
    int compress(byte[] source, int from, int length, byte[] target, int at) {
      return compressor.compressByteArray(target, at, target.length - at, source, from, length);
    }

    @Override
    void decompress(byte[] source, int from, int length, byte[] target, int targetLength) {
      decompressor.decompressByteArray(target, 0, targetLength, source, from, length);
    }

    @Override
    public void close() {
      compressor.close();
      decompressor.close();
    }
  }

  /** lwjgl-lz4, which takes only native memory, so that each block is copied in and out. */
  final class BareLz4 extends Blocks {
    private static final int BLOCK_BYTES = 1 << 20;

    private final ByteBuffer plain = ByteBuffer.allocateDirect(BLOCK_BYTES);
    private final ByteBuffer coded = ByteBuffer.allocateDirect(LZ4.LZ4_COMPRESSBOUND(BLOCK_BYTES));

    BareLz4() {
      super(BLOCK_BYTES);
    }

    @Override
    int compress(byte[] source, int from, int length, byte[] target, int at) {
      int count =
          LZ4.LZ4_compress_default(plain.clear().put(source, from, length).flip(), coded.clear());
      coded.get(target, at, count);
      return count;
    }

    @Override
    void decompress(byte[] source, int from, int length, byte[] target, int targetLength) {
      LZ4.LZ4_decompress_safe(coded.clear().put(source, from, length).flip(), plain.clear());
      plain.get(target, 0, targetLength);
    }

    @Override
    public void close() {}
  }
}
