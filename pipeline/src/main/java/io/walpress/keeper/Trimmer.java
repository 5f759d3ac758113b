package io.walpress.keeper;

import io.walpress.catalog.Catalog;
import io.walpress.catalog.Claim;
import io.walpress.catalog.EntryKind;
import io.walpress.catalog.Gap;
import io.walpress.catalog.Mark;
import io.walpress.catalog.Table;
import io.walpress.catalog.Trim;
import io.walpress.catalog.WalExtent;
import io.walpress.codec.WalpressException;
import io.walpress.frame.Frame;
import io.walpress.seek.FrameLog;
import io.walpress.seek.StoredLog;
import io.walpress.topics.Logs;
import io.walpress.topics.TopicNames;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.kafka.common.TopicPartition;

/**
 * Drops a partition's history. It is safe beside the job and beside another trim, and one that was
 * interrupted is finished by the next.
 */
public final class Trimmer {
  /**
   * What a trim will do.
   *
   * @param oldStartOffset the log's first offset now
   * @param startOffset its first offset afterwards
   * @param cutPosition frames below this position go, unless an interleaved span still needs them
   * @param storedBytes the size of those frames
   */
  public record Plan(
      int partition, long oldStartOffset, long startOffset, long cutPosition, long storedBytes) {}

  private final Logs logs;
  private final StoredLog log;
  private final Catalog catalog;

  public Trimmer(Logs logs, StoredLog log) {
    this.logs = logs;
    this.log = log;
    this.catalog = log.catalog();
  }

  /** The highest offset that can become the partition's start. */
  public long limit(int partition) {
    Mark mark = catalog.refresh().mark(partition);
    if (mark == null) {
      throw new WalpressException(name(partition) + " has not been compressed yet");
    }
    if (!log.isRawTopic(mark.topicId())) {
      // Claims and cuts name positions in the original compressed topic.
      throw new WalpressException(
          log.topic()
              + " is not the topic that was compressed: it is a mirror's, or was created again; only the original can be trimmed");
    }
    return mark.offset();
  }

  /** Finds the cut by reading the frames that are to go. It changes nothing. */
  public Plan plan(int partition, long offset) {
    long limit = limit(partition);
    if (offset > limit) {
      throw new WalpressException(
          "%s: cannot trim to offset %d, as only offsets below %d are compressed and checked"
              .formatted(name(partition), offset, limit));
    }
    Long oldStart = catalog.startOffset(partition);
    long start = Math.max(offset, oldStart == null ? 0 : oldStart);
    FrameLog frames = log.frames(partition);
    Dropped dropped = new Dropped(frames.start());
    frames.scan(
        frames.start(),
        frames.end(),
        frame -> {
          dropped.reach(frame);
          return frame.header().endOffset() <= start;
        });
    return new Plan(
        partition, oldStart == null ? 0 : oldStart, start, dropped.cutPosition, dropped.bytes);
  }

  public void execute(Plan plan) {
    int partition = plan.partition();
    long start = plan.startOffset();
    Table table = catalog.table();
    Trim trim = new Trim(start, plan.cutPosition());
    table.update().put(Trim.KIND, trim, partition, start, plan.cutPosition()).commit();

    long cut =
        table.values(Claim.HEAD).stream()
            .filter(claim -> claim.partition() == partition && claim.endOffset() > start)
            .mapToLong(Claim::subject)
            .reduce(plan.cutPosition(), Math::min);
    logs.deleteBefore(Map.of(TopicNames.compressed(name(partition)), cut));

    Table.Update update = table.update();
    remove(update, Claim.HEAD, claim -> claim.partition() == partition && claim.subject() < cut);
    remove(update, WalExtent.KIND, extent -> extent.endOffset() <= start, partition);
    remove(update, Gap.KIND, gap -> gap.end() <= start, partition);
    remove(
        update,
        Trim.KIND,
        old -> old.startOffset() < start && old.cutPosition() <= plan.cutPosition(),
        partition);
    update.commit();
  }

  private <T> void remove(
      Table.Update update, EntryKind<T> kind, Predicate<T> obsolete, Object... namePrefix) {
    for (Table.Entry<T> entry : catalog.table().entries(kind, namePrefix)) {
      if (obsolete.test(entry.value())) {
        update.remove(entry.key());
      }
    }
  }

  private TopicPartition name(int partition) {
    return new TopicPartition(log.topic(), partition);
  }

  /** The frames before the head of the span that a scan has reached. */
  private static final class Dropped {
    private final long firstPosition;
    long cutPosition;
    long bytes;
    private long bytesSinceHead;

    Dropped(long firstPosition) {
      this.firstPosition = firstPosition;
      this.cutPosition = firstPosition;
    }

    void reach(Frame frame) {
      cutPosition = Math.max(firstPosition, frame.position() - frame.header().number());
      if (frame.header().number() == 0) {
        bytes += bytesSinceHead;
        bytesSinceHead = 0;
      }
      bytesSinceHead += frame.storedBytes();
    }
  }
}
