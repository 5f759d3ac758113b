package io.walpress.codec.zstd;

import io.walpress.codec.Codec;
import io.walpress.codec.CodecContract;
import io.walpress.codec.Codecs;

class ZstdCodecTest extends CodecContract {
  @Override
  protected Codec codec() {
    return Codecs.ZSTD;
  }
}
