package io.walpress.frame;

import io.walpress.codec.Batch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decodes each frame when it is asked for, and holds no decoder before that. */
final class RecordsOnDemand implements SpanRecords {
  private final Contexts contexts;
  private final Dictionary.Source dictionaries;
  private final FrameRecords records;
  private @Nullable SpanDecoder decoder;

  RecordsOnDemand(Contexts contexts, Dictionary.Source dictionaries, boolean outline) {
    this.contexts = contexts;
    this.dictionaries = dictionaries;
    this.records = new FrameRecords(outline);
  }

  @Override
  public void decode(Frame frame, long fromOffset, List<LogRecord> out) {
    if (decoder == null) {
      decoder = new SpanDecoder(contexts, dictionaries, frame);
    }
    Batch batch = contexts.batch();
    try {
      decoder.decode(frame, batch);
      records.take(frame.header(), batch, decoder.stamps(), fromOffset, out);
    } finally {
      contexts.release(batch);
    }
  }

  @Override
  public long memoryBytes() {
    return records.memoryBytes() + (decoder == null ? 0 : decoder.memoryBytes());
  }

  @Override
  public void close() {
    if (decoder != null) {
      decoder.close();
      decoder = null;
    }
  }
}
