package io.walpress.codec.zstd;

import com.github.luben.zstd.ZstdDictTrainer;
import com.github.luben.zstd.ZstdException;
import io.walpress.codec.Batch;
import io.walpress.codec.Bytes;
import io.walpress.codec.PlainForm;
import java.util.Arrays;
import java.util.List;

/** zstd's dictionary trainer, for the codecs that compress a batch's plain form. */
public final class ZstdTraining {
  /** The trainer wants many samples, so long ones are cut to this size. */
  private static final int SAMPLE_BYTES = 8 << 10;

  private ZstdTraining() {}

  /** A dictionary in zstd's format, or no bytes if the samples are too few. */
  public static byte[] train(List<Batch> samples, int maxBytes) {
    long sampleBytes = samples.stream().mapToLong(Batch::bytes).sum();
    ZstdDictTrainer trainer = new ZstdDictTrainer(Math.toIntExact(sampleBytes), maxBytes);
    PlainForm form = new PlainForm();
    Bytes plain = new Bytes();
    for (Batch sample : samples) {
      plain.clear();
      form.write(sample, new Bytes(), plain::put);
      for (int from = 0; from < plain.size(); from += SAMPLE_BYTES) {
        int to = Math.min(from + SAMPLE_BYTES, plain.size());
        trainer.addSample(Arrays.copyOfRange(plain.array(), from, to));
      }
    }
    try {
      return trainer.trainSamples();
    } catch (ZstdException tooFewSamples) {
      return new byte[0];
    }
  }
}
