package io.walpress.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import io.walpress.codec.Header;
import io.walpress.frame.LogRecord;
import io.walpress.topics.KafkaRecords;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CharsetDecoder;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Each record as a JSON object on a line. Bytes that are not UTF-8 go in Base64 under another name,
 * such as {@code valueBase64}, so nothing is lost or mistaken.
 */
final class JsonOutput implements RecordOutput {
  private final JsonGenerator json;
  private final CharsetDecoder strictUtf8 = UTF_8.newDecoder();

  JsonOutput(OutputStream out) throws IOException {
    this.json = new JsonFactory().createGenerator(out).setRootValueSeparator(null);
  }

  @Override
  public void write(TopicPartition partition, LogRecord record) throws IOException {
    json.writeStartObject();
    json.writeStringField("topic", partition.topic());
    json.writeNumberField("partition", partition.partition());
    json.writeNumberField("offset", record.offset());
    json.writeNumberField("timestamp", record.timestamp());
    json.writeStringField("timestampType", KafkaRecords.timestampType(record).toString());
    writeBytes("key", record.key());
    json.writeArrayFieldStart("headers");
    for (Header header : record.headers()) {
      json.writeStartObject();
      json.writeStringField("name", header.name());
      writeBytes("value", header.value());
      json.writeEndObject();
    }
    json.writeEndArray();
    writeBytes("value", record.value());
    json.writeEndObject();
    json.writeRaw('\n');
  }

  private void writeBytes(String name, byte @Nullable [] bytes) throws IOException {
    try {
      String text = bytes == null ? null : strictUtf8.decode(ByteBuffer.wrap(bytes)).toString();
      json.writeStringField(name, text);
    } catch (CharacterCodingException binary) {
      json.writeBinaryField(name + "Base64", bytes);
    }
  }

  @Override
  public void flush() throws IOException {
    json.flush();
  }
}
