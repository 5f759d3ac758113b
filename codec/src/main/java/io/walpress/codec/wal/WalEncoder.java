package io.walpress.codec.wal;

import io.walpress.codec.Batch;
import io.walpress.codec.Bytes;
import io.walpress.codec.Codec;
import io.walpress.codec.Encoder;
import io.walpress.codec.wal.rows.RowEncoder;
import org.jspecify.annotations.Nullable;

/**
 * The writing side of {@link WalCodec}. A frame is the side stream (the outline's length, the
 * outline, the rows' events), the loose bytes, and the bits of the rows' fields.
 */
final class WalEncoder implements Encoder {
  private final Encoder zstd = WalCodec.BYTES.newEncoder();
  private final Batch side = new Batch();
  private final Batch loose = new Batch();
  private final Bytes outline = new Bytes();
  private final Bytes scratch = new Bytes();
  private final RowEncoder rows = new RowEncoder(loose.values().data());
  private final RecordModel model = new RecordModel(rows);
  private final History history = new History(rows, model);
  private final Runs runs = new Runs();
  private final PageHeaders pages = new PageHeaders(history);
  private final RecordEncoder records = new RecordEncoder(rows, model, history);
  private long plannedBytes;

  @Override
  public void reset(Codec.@Nullable StartingState start) {
    resume(start);
    forgetPlans();
  }

  @Override
  public void resume(Codec.@Nullable StartingState start) {
    zstd.reset(WalDictionary.start(start, model));
    history.reset();
    runs.reset();
    pages.reset();
    if (plannedBytes >= WalCodec.PLAN_LIFE_BYTES) {
      forgetPlans();
    }
  }

  private void forgetPlans() {
    rows.forgetPlans();
    plannedBytes = 0;
  }

  @Override
  public void encode(Batch batch, Bytes out) {
    model(batch);
    plannedBytes += batch.bytes();
    Bytes sideBytes = side.values().data();
    sideBytes.putVarint(outline.size());
    sideBytes.put(outline);
    sideBytes.put(rows.events());
    ByteStreams.write(side, zstd, scratch, out);
    ByteStreams.write(loose, zstd, scratch, out);
    rows.drainBits(out);
  }

  /** Takes a batch apart, and returns its loose bytes. */
  Bytes model(Batch batch) {
    outline.clear();
    side.clear();
    loose.clear();
    rows.open();
    runs.encode(batch, outline);
    Bytes values = batch.values().data();
    int start = history.beginFrame(values.size());
    int length = pages.strip(values, rows.data, start);
    outline.putVarint(values.size() - length);
    history.openWindow(length);
    records.encode(outline);
    pages.describe(values, start, outline);
    return loose.values().data();
  }

  /** Appends what the span has taught the model. */
  void saveModel(Bytes out) {
    model.save(out);
  }

  @Override
  public long memoryBytes() {
    return zstd.memoryBytes()
        + side.memoryBytes()
        + loose.memoryBytes()
        + outline.memoryBytes()
        + scratch.memoryBytes()
        + rows.memoryBytes()
        + model.memoryBytes()
        + history.memoryBytes()
        + runs.memoryBytes()
        + records.memoryBytes();
  }

  @Override
  public void close() {
    zstd.close();
  }
}
