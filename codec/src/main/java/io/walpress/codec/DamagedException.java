package io.walpress.codec;

import org.jspecify.annotations.Nullable;

/** Stored bytes are not what was written. Reading them again will not help. */
public final class DamagedException extends WalpressException {
  private static final long serialVersionUID = 1;

  public DamagedException(String message) {
    super(message);
  }

  public DamagedException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
