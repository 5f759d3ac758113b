package io.walpress.job;

import static java.util.Objects.requireNonNull;

import io.walpress.compress.Compressor;
import io.walpress.compress.Input;
import io.walpress.topics.TopicNames;
import java.security.SecureRandom;
import java.time.InstantSource;
import org.apache.flink.api.java.tuple.Tuple3;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * The {@link Compressor} as a Flink operator. It emits topic, partition and frame. It has no state:
 * a barrier flushes it, and a restart begins new spans.
 */
final class CompressOperator extends AbstractStreamOperator<Tuple3<String, Integer, byte[]>>
    implements OneInputStreamOperator<Input, Tuple3<String, Integer, byte[]>> {
  private static final long serialVersionUID = 1;
  private static final long TICK_MILLIS = 50;

  private final Compressor.Config settings;
  private transient @Nullable Compressor compressor;

  CompressOperator(Compressor.Config settings) {
    this.settings = settings;
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // Flink fails the task if a tick does.
  public void open() {
    Compressor opened =
        new Compressor(
            settings,
            InstantSource.system(),
            new SecureRandom(),
            new FlinkMetrics(getMetricGroup()),
            this::emit);
    compressor = opened;
    getProcessingTimeService().scheduleWithFixedDelay(time -> opened.tick(), 0, TICK_MILLIS);
  }

  private void emit(TopicPartition raw, byte[] frame) {
    output.collect(
        new StreamRecord<>(Tuple3.of(TopicNames.compressed(raw.topic()), raw.partition(), frame)));
  }

  @Override
  public void processElement(StreamRecord<Input> element) {
    requireNonNull(compressor).accept(element.getValue());
  }

  @Override
  public void prepareSnapshotPreBarrier(long checkpointId) {
    requireNonNull(compressor).flush();
  }

  @Override
  public void finish() {
    requireNonNull(compressor).flush();
  }

  @Override
  public void close() throws Exception {
    if (compressor != null) {
      compressor.close();
    }
    super.close();
  }
}
