package io.walpress.codec.wal;

import io.walpress.codec.Batch;
import io.walpress.codec.ByteReader;
import io.walpress.codec.Codec;
import io.walpress.codec.Decoder;
import io.walpress.codec.wal.rows.RowDecoder;
import org.jspecify.annotations.Nullable;

/** The reading side of {@link WalCodec}. */
final class WalDecoder implements Decoder {
  /** No stream is longer than so many times its batch and records, and a constant. */
  private static final int MAX_GROWTH = 16;

  private static final int MAX_EXTRA_BYTES = 1 << 16;

  private final Decoder zstd = WalCodec.BYTES.newDecoder();
  private final Batch sideRoom = new Batch();
  private final Batch looseRoom = new Batch();
  private final RowDecoder rows = new RowDecoder();
  private final RecordModel model = new RecordModel(rows);
  private final History history = new History(rows, model);
  private final Runs runs = new Runs();
  private final PageHeaders pages = new PageHeaders(history);
  private final RecordDecoder records = new RecordDecoder(rows, model, history);

  @Override
  public void reset(Codec.@Nullable StartingState start) {
    zstd.reset(WalDictionary.start(start, model));
    history.reset();
    runs.reset();
    pages.reset();
  }

  @Override
  public void decode(ByteReader in, int recordCount, int bytes, Batch out) {
    int maxBytes = MAX_GROWTH * (bytes + recordCount) + MAX_EXTRA_BYTES;
    ByteReader side = ByteStreams.read(in, maxBytes, zstd, sideRoom);
    ByteReader loose = ByteStreams.read(in, maxBytes, zstd, looseRoom);
    ByteReader outline = ByteStreams.slice(side, side.getCount(side.remaining()));
    rows.open(in, side, loose);
    int size = runs.decode(outline, recordCount, bytes, out);
    int length = size - outline.getCount(size);
    int start = history.beginFrame(length);
    history.openWindow(length);
    records.decode(outline);
    out.values().data().reserve(size);
    pages.restore(outline, rows.data, start, length, out.values().data(), size);
  }

  @Override
  public long memoryBytes() {
    return zstd.memoryBytes()
        + sideRoom.memoryBytes()
        + looseRoom.memoryBytes()
        + rows.memoryBytes()
        + model.memoryBytes()
        + history.memoryBytes();
  }

  @Override
  public void close() {
    zstd.close();
  }
}
