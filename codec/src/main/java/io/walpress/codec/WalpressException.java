package io.walpress.codec;

import org.jspecify.annotations.Nullable;

/** A failure whose message is one line that tells a person the cause. */
public class WalpressException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public WalpressException(String message) {
    super(message);
  }

  public WalpressException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
