package io.walpress.archive;

import io.walpress.codec.WalpressException;
import io.walpress.codec.wal.Lsn;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A timeline's history file.
 *
 * @param text the file, one char for each byte
 * @param ancestors oldest first
 */
public record History(int timeline, String text, List<Ancestor> ancestors) {
  private static final Pattern LINE = Pattern.compile("[^\\n]*\\n|[^\\n]+");
  private static final Pattern ENTRY =
      Pattern.compile(
          "(\\d{1,9})\\s+([0-7]?\\p{XDigit}{1,7}/\\p{XDigit}{1,8})(\\s.*)?", Pattern.DOTALL);

  /**
   * A timeline that was left at {@code endLsn}.
   *
   * @param textEnd where its line ends in the file
   */
  public record Ancestor(int timeline, long endLsn, int textEnd) {}

  /** A timeline of which no ancestor is known, such as the first. */
  public static History none(int timeline) {
    return new History(timeline, "", List.of());
  }

  public static History parse(int timeline, String text) {
    List<Ancestor> ancestors = new ArrayList<>();
    int last = 0;
    for (Matcher line = LINE.matcher(text); line.find(); ) {
      String content = line.group().strip();
      if (content.isEmpty() || content.startsWith("#")) {
        continue;
      }
      Matcher entry = ENTRY.matcher(content);
      int parent = entry.matches() ? Integer.parseInt(entry.group(1)) : 0;
      if (parent <= last || parent >= timeline) {
        throw new WalpressException(
            WalFileName.history(timeline)
                + " is no history file: each line must give a later ancestor and an LSN");
      }
      ancestors.add(new Ancestor(parent, Lsn.parse(entry.group(2)), line.end()));
      last = parent;
    }
    if (ancestors.isEmpty()) {
      throw new WalpressException(
          WalFileName.history(timeline) + " is no history file: it names no ancestor");
    }
    return new History(timeline, text, List.copyOf(ancestors));
  }

  /** Where the timeline left its parent, or 0. */
  public long beginLsn() {
    return ancestors.isEmpty() ? 0 : ancestors.get(ancestors.size() - 1).endLsn();
  }

  /** Where this history leaves that timeline: never for its own, and at 0 for a stranger. */
  public long leaves(int other) {
    return other == timeline
        ? Long.MAX_VALUE
        : ancestors.stream()
            .filter(a -> a.timeline() == other)
            .mapToLong(Ancestor::endLsn)
            .findAny()
            .orElse(0);
  }

  /** The timeline on which this history wrote the byte at that LSN. */
  public int timelineAt(long lsn) {
    return ancestors.stream()
        .filter(a -> lsn < a.endLsn())
        .mapToInt(Ancestor::timeline)
        .findFirst()
        .orElse(timeline);
  }

  /** The LSN below which the two timelines have the same WAL. */
  public long sharedUntil(History other) {
    long shared = other.leaves(timeline);
    for (Ancestor ancestor : ancestors) {
      shared = Math.max(shared, Math.min(ancestor.endLsn(), other.leaves(ancestor.timeline())));
    }
    return shared;
  }

  /** This history and those of its ancestors: a server copies its parent's file and adds a line. */
  public List<History> withAncestors() {
    List<History> all = new ArrayList<>();
    for (int i = 1; i < ancestors.size(); i++) {
      all.add(
          new History(
              ancestors.get(i).timeline(),
              text.substring(0, ancestors.get(i - 1).textEnd()),
              ancestors.subList(0, i)));
    }
    all.add(this);
    return all;
  }

  /** Whether both name the same ancestors and switch points, whatever their comments. */
  boolean agreesWith(History other) {
    return ancestors.size() == other.ancestors.size()
        && ancestors.stream().allMatch(a -> other.leaves(a.timeline()) == a.endLsn());
  }
}
