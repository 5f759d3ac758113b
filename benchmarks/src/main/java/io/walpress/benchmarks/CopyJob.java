package io.walpress.benchmarks;

import io.walpress.job.EmbeddedJob;
import io.walpress.topics.Cluster;
import java.util.Properties;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeHint;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializationSchema;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;

/** The peer of our job: Flink's own source and sink, tuned for throughput, with nothing between. */
final class CopyJob {
  private CopyJob() {}

  static EmbeddedJob start(Cluster cluster, String from, String to, int parallelism) {
    Properties producer = cluster.producerProperties("none");
    producer.put("batch.size", String.valueOf(1 << 20));
    KafkaSource<ConsumerRecord<byte[], byte[]>> source =
        KafkaSource.<ConsumerRecord<byte[], byte[]>>builder()
            .setProperties(cluster.clientProperties())
            .setProperty("max.partition.fetch.bytes", String.valueOf(2 << 20))
            .setTopics(from)
            .setDeserializer(new AsItIs())
            .build();
    KafkaSink<ConsumerRecord<byte[], byte[]>> sink =
        KafkaSink.<ConsumerRecord<byte[], byte[]>>builder()
            .setKafkaProducerConfig(producer)
            .setDeliveryGuarantee(DeliveryGuarantee.AT_LEAST_ONCE)
            .setRecordSerializer((record, context, time) ->
                new ProducerRecord<>(
                    to, record.partition(), record.timestamp(), record.key(), record.value()))
            .build();
    return EmbeddedJob.start(
        env -> env.fromSource(source, WatermarkStrategy.noWatermarks(), from).sinkTo(sink),
        parallelism,
        new Configuration().set(PipelineOptions.OBJECT_REUSE, true));
  }

  private static final class AsItIs
      implements KafkaRecordDeserializationSchema<ConsumerRecord<byte[], byte[]>> {
    private static final long serialVersionUID = 1;

    @Override
    public void deserialize(
        ConsumerRecord<byte[], byte[]> record, Collector<ConsumerRecord<byte[], byte[]>> out) {
      out.collect(record);
    }

    @Override
    public TypeInformation<ConsumerRecord<byte[], byte[]>> getProducedType() {
      return new TypeHint<ConsumerRecord<byte[], byte[]>>() {}.getTypeInfo();
    }
  }
}
