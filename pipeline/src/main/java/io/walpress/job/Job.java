package io.walpress.job;

import io.walpress.compress.Input;
import io.walpress.frame.Frame;
import io.walpress.topics.KafkaLogs;
import io.walpress.topics.TopicSetup;
import java.time.Duration;
import java.util.Properties;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple3;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.kafka.clients.producer.ProducerRecord;

/** The job's graph: source, compressor and sink, chained in each task. */
public final class Job {
  private Job() {}

  /** Checks the named topics and readies their companions, so that a mistake shows at once. */
  static void prepareTopics(JobConfig config) {
    try (KafkaLogs logs = new KafkaLogs(config.cluster())) {
      config.topics().forEach(new TopicSetup(logs)::prepare);
      if (config.topics().isEmpty()) {
        config.cluster().await(logs.admin().describeCluster().clusterId());
      }
    }
  }

  static void define(StreamExecutionEnvironment env, JobConfig config) {
    Configuration flink = new Configuration();
    setUnlessSet(env, flink, CheckpointingOptions.CHECKPOINTING_INTERVAL, Duration.ofMinutes(1));
    setUnlessSet(env, flink, RestartStrategyOptions.RESTART_STRATEGY, "exponential-delay");
    // Inputs pass along the chain as they are. They have no serializer that would work.
    flink.set(PipelineOptions.OBJECT_REUSE, true);
    flink.set(PipelineOptions.OPERATOR_CHAINING, true);
    flink.set(PipelineOptions.GENERIC_TYPES, true);
    setUnlessSet(env, flink, PipelineOptions.NAME, "walpress");
    env.configure(flink);

    // Savepoints name operators by these ids, so they never change.
    env.fromSource(
            new RawSource(config),
            WatermarkStrategy.noWatermarks(),
            "raw",
            Types.GENERIC(Input.class))
        .uid("raw")
        .transform(
            "compress",
            Types.<Tuple3<String, Integer, byte[]>>TUPLE(
                Types.STRING, Types.INT, PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO),
            new CompressOperator(config.compressor()))
        .uid("compress")
        .sinkTo(sink(config))
        .name("frames")
        .uid("frames");
  }

  /** At least once: the transactional sink loses records when an outage outlasts its timeout. */
  private static KafkaSink<Tuple3<String, Integer, byte[]>> sink(JobConfig config) {
    Properties producer = config.cluster().producerProperties("none");
    producer.put("buffer.memory", String.valueOf(2 * Frame.MAX_BYTES));
    return KafkaSink.<Tuple3<String, Integer, byte[]>>builder()
        .setKafkaProducerConfig(producer)
        .setDeliveryGuarantee(DeliveryGuarantee.AT_LEAST_ONCE)
        // A frame's Kafka timestamp is the time of writing; its records' times are inside it.
        .setRecordSerializer(
            (frame, context, time) -> new ProducerRecord<>(frame.f0, frame.f1, null, frame.f2))
        .build();
  }

  private static <T> void setUnlessSet(
      StreamExecutionEnvironment env, Configuration flink, ConfigOption<T> option, T value) {
    flink.set(option, env.getConfiguration().getOptional(option).orElse(value));
  }
}
