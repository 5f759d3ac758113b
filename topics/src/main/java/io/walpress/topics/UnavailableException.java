package io.walpress.topics;

import io.walpress.codec.WalpressException;
import org.jspecify.annotations.Nullable;

/** Kafka did not answer in time. The same call may work later; a write may have been stored. */
public final class UnavailableException extends WalpressException {
  private static final long serialVersionUID = 1;

  public UnavailableException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
