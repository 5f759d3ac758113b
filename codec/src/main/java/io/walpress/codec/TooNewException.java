package io.walpress.codec;

/** Stored bytes are intact, but only a later release can read them. */
public final class TooNewException extends WalpressException {
  private static final long serialVersionUID = 1;

  public TooNewException(String what) {
    super(what + " needs a newer walpress");
  }
}
