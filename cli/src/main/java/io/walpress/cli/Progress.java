package io.walpress.cli;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** A bar that counts bytes on stderr, if that is a terminal, and leaves nothing behind. */
final class Progress implements AutoCloseable {
  private static final int WIDTH = 78;
  private static final String CLEAR_LINE = "\r\033[K";

  private final PrintWriter err;
  private final @Nullable ProgressBar bar;

  /** Shows a bar for that many bytes, or for {@link Input#UNKNOWN}. */
  Progress(Streams streams, String task, long totalBytes) {
    this(streams.err(), streams.errIsTerminal(), task, totalBytes);
  }

  Progress(PrintWriter err, boolean shown, String task, long totalBytes) {
    this.err = err;
    bar =
        !shown
            ? null
            : new ProgressBarBuilder()
                .setTaskName(task)
                .setInitialMax(totalBytes)
                .setUnit(" MiB", 1 << 20)
                .setStyle(ProgressBarStyle.UNICODE_BLOCK)
                .setUpdateIntervalMillis(100)
                .setConsumer(new DelegatingProgressBarConsumer(this::show, WIDTH))
                .build();
  }

  void add(long bytes) {
    if (bar != null) {
      bar.stepBy(bytes);
    }
  }

  /** A stream whose reading moves the bar. */
  InputStream watch(InputStream source) {
    return new FilterInputStream(source) {
      @Override
      public int read(byte[] into, int from, int length) throws IOException {
        int count = super.read(into, from, length);
        add(Math.max(count, 0));
        return count;
      }
    };
  }

  @Override
  public void close() {
    if (bar != null) {
      bar.close();
      show("");
    }
  }

  private void show(String line) {
    err.print(CLEAR_LINE + line);
    err.flush();
  }
}
