package io.walpress.file;

import io.walpress.codec.Batch;
import io.walpress.frame.Contexts;
import java.util.ArrayList;
import java.util.List;

/** What each thread of a {@link Relay} keeps from job to job, and from file to file. */
final class Workspaces implements AutoCloseable {
  /** A generous guess at what a thread's codecs hold. */
  static final int CONTEXT_BYTES = 32 << 20;

  /** One thread's contexts and batches. */
  static final class Workspace {
    final Contexts contexts = new Contexts();
    private final List<Batch> batches = new ArrayList<>();

    Batch batch(int index) {
      if (index == batches.size()) {
        batches.add(new Batch());
      }
      return batches.get(index);
    }

    /** Drops the batches if they have grown past a limit, as frames of changing sizes make them. */
    void trim(long limitBytes) {
      long bytes = 0;
      for (Batch batch : batches) {
        bytes += batch.memoryBytes();
      }
      if (bytes > limitBytes) {
        batches.clear();
      }
    }
  }

  private final List<Workspace> all = new ArrayList<>();

  Workspace get(int thread) {
    if (thread == all.size()) {
      all.add(new Workspace());
    }
    return all.get(thread);
  }

  @Override
  public void close() {
    all.forEach(workspace -> workspace.contexts.close());
    all.clear();
  }
}
