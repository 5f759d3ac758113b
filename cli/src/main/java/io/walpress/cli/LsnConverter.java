package io.walpress.cli;

import io.walpress.codec.WalpressException;
import io.walpress.codec.wal.Lsn;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads an option that is an LSN. */
final class LsnConverter implements ITypeConverter<Long> {
  @Override
  public Long convert(String text) {
    try {
      return Lsn.parse(text);
    } catch (WalpressException e) {
      throw new TypeConversionException(e.getMessage());
    }
  }
}
