package io.walpress.keeper;

import io.walpress.catalog.Catalog;
import io.walpress.catalog.Claim;
import io.walpress.catalog.DictionaryStore;
import io.walpress.catalog.EntryKind;
import io.walpress.catalog.Gap;
import io.walpress.catalog.Mark;
import io.walpress.catalog.Table;
import io.walpress.catalog.WalExtent;
import io.walpress.seek.StoredLog;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/**
 * Writes one keeper's marks for one topic, in the order that keeps them true whenever it is
 * interrupted and whatever a trim does meanwhile: claims, then what the marks pass, then the marks.
 */
final class MarkPublisher {
  private final Catalog catalog;
  private final DictionaryStore dictionaries;
  private final String keeperId;
  private final Duration keepRaw;

  MarkPublisher(StoredLog log, String keeperId, Duration keepRaw) {
    this.catalog = log.catalog();
    this.dictionaries = log.dictionaries();
    this.keeperId = keeperId;
    this.keepRaw = keepRaw;
  }

  void publishOrigin(int partition, Mark origin) {
    catalog.table().update().put(Mark.KIND, origin, partition, origin.block(), keeperId).commit();
  }

  /**
   * Publishes what it can. After a failure it can be called again.
   *
   * @return the new marks by partition; the other partitions relied on frames that are going away
   */
  Map<Integer, Mark> publish(Map<Integer, Progress> moved, long now) {
    Table table = catalog.table();
    claim(moved);

    Map<Integer, Mark> marks = new HashMap<>();
    Table.Update passed = table.update();
    moved.forEach((partition, progress) -> {
      if (lasts(partition, progress)) {
        marks.put(partition, progress.mark(now, keepRaw));
        for (WalExtent extent : progress.closedExtents()) {
          passed.put(WalExtent.KIND, extent, partition, extent.firstOffset());
        }
        progress.gaps().forEach(gap -> passed.put(Gap.KIND, gap, partition, gap.first()));
      }
    });
    passed.commit();

    Table.Update update = table.update();
    marks.forEach(
        (partition, mark) -> update.put(Mark.KIND, mark, partition, mark.block(), keeperId));
    update.commit();
    removeLowerMarks(marks);
    return marks;
  }

  /** Leaves the catalog and the dictionaries fresher than any claim that it had to make. */
  private void claim(Map<Integer, Progress> moved) {
    Table.Update claims = catalog.table().update();
    moved.forEach((partition, progress) -> {
      progress.headEnds().forEach((at, end) -> put(claims, Claim.HEAD, at, partition, end));
      progress
          .dictionaryEnds()
          .forEach((id, end) -> put(claims, Claim.DICTIONARY, id, partition, end));
    });
    claims.commit();
    if (moved.values().stream().anyMatch(progress -> !progress.dictionaryEnds().isEmpty())) {
      dictionaries.refresh();
    }
  }

  private void put(
      Table.Update update, EntryKind<Claim> kind, long subject, int partition, long endOffset) {
    update.put(kind, new Claim(subject, partition, endOffset), subject, partition, keeperId);
  }

  private boolean lasts(int partition, Progress progress) {
    long cutPosition = catalog.trim(partition).cutPosition();
    return progress.headEnds().keySet().stream().allMatch(position -> position >= cutPosition)
        && progress.dictionaryEnds().keySet().stream().noneMatch(dictionaries::isWithdrawn);
  }

  private void removeLowerMarks(Map<Integer, Mark> marks) {
    Table.Update update = catalog.table().update();
    marks.forEach((partition, mark) -> {
      for (Table.Entry<Mark> other : catalog.table().entries(Mark.KIND, partition)) {
        if (other.value().block() < mark.block()) {
          update.remove(other.key());
        }
      }
    });
    update.commit();
  }
}
