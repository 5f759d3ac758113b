package io.walpress.job;

import io.walpress.compress.Input;
import java.io.IOException;
import java.util.Properties;
import org.apache.flink.api.common.serialization.SimpleStringSchema;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.KafkaSourceOptions;
import org.apache.flink.connector.kafka.source.enumerator.KafkaSourceEnumState;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/**
 * Flink's {@link KafkaSource} with our reader. It finds partitions and deals them out; its own
 * reader is not used, because that one skips expired input in silence and hides offset holes.
 */
final class RawSource implements Source<Input, KafkaPartitionSplit, KafkaSourceEnumState> {
  private static final long serialVersionUID = 1;
  private static final String DISCOVERY_MILLIS = "5000";

  private final JobConfig config;
  private final KafkaSource<String> kafka;

  RawSource(JobConfig config) {
    this.config = config;
    Properties properties = config.cluster().clientProperties();
    properties.putIfAbsent(
        KafkaSourceOptions.PARTITION_DISCOVERY_INTERVAL_MS.key(), DISCOVERY_MILLIS);
    // A discovery that fails restarts the job, so it waits as long as Kafka's own clients do.
    properties.remove("default.api.timeout.ms");
    this.kafka =
        KafkaSource.<String>builder()
            .setProperties(properties)
            .setTopicPattern(config.subscription())
            .setValueOnlyDeserializer(new SimpleStringSchema())
            .build();
  }

  @Override
  public SourceReader<Input, KafkaPartitionSplit> createReader(SourceReaderContext context) {
    return new RawReader(config, new FlinkMetrics(context.metricGroup()));
  }

  @Override
  public Boundedness getBoundedness() {
    return Boundedness.CONTINUOUS_UNBOUNDED;
  }

  @Override
  public SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> createEnumerator(
      SplitEnumeratorContext<KafkaPartitionSplit> context) {
    return kafka.createEnumerator(context);
  }

  @Override
  public SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> restoreEnumerator(
      SplitEnumeratorContext<KafkaPartitionSplit> context, KafkaSourceEnumState state)
      throws IOException {
    return kafka.restoreEnumerator(context, state);
  }

  @Override
  public SimpleVersionedSerializer<KafkaPartitionSplit> getSplitSerializer() {
    return kafka.getSplitSerializer();
  }

  @Override
  public SimpleVersionedSerializer<KafkaSourceEnumState> getEnumeratorCheckpointSerializer() {
    return kafka.getEnumeratorCheckpointSerializer();
  }
}
