package io.walpress.codec.wal.rows;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A sequence of rows that resemble each other. For one thread at a time.
 *
 * <p>Its <em>slot</em> is a stretch of the coder's state that holds the last row: first the foot,
 * which ends with the row's last byte, then the head.
 */
public final class Table {
  /** What a table's rows are. */
  public enum Kind {
    /** Numbers that the context says nothing about. */
    SYMBOL,
    NUMBER,
    /** Rows of one length, of which nothing is loose. */
    CLOSED,
    /** Rows of one length. */
    FIXED,
    /** Rows of any length. */
    VARYING
  }

  static final int MAX_HEAD_BYTES = 256;
  static final int MAX_FOOT_WORDS = 4;

  /** Plans name a byte by its <em>place</em>: the context comes first, then the table's slot. */
  static final int SLOT_PLACE = RowCoder.CONTEXT_WORDS * Long.BYTES;

  static final int PLACE_BITS = 9;

  /** As a rule the same in each span, unlike its number. */
  final long name;

  final Kind kind;
  final int maxHeadBytes;
  final int footWords;

  /** Where in the state the head begins. The foot lies just below. */
  public final int headWord;

  Plan plan;

  // The rest is for the encoder alone.
  @Nullable Sampler sampler;
  int untilSample;
  int lastAt;
  int lastBytes;

  Table(long name, Kind kind, int maxHeadBytes, int slotWord) {
    this.name = name;
    this.kind = kind;
    this.maxHeadBytes = maxHeadBytes;
    this.footWords = kind == Kind.VARYING ? MAX_FOOT_WORDS : 0;
    this.headWord = slotWord + footWords;
    plan = new Plan(this, mayBeLoose() ? 0 : maxHeadBytes, 0, List.of());
  }

  /** Whether its plans suit this table. Symbols may mean something else in each span. */
  boolean isLike(Table other) {
    return kind != Kind.SYMBOL && kind == other.kind && maxHeadBytes == other.maxHeadBytes;
  }

  boolean mayBeLoose() {
    return kind == Kind.FIXED || kind == Kind.VARYING;
  }

  int slotWord() {
    return headWord - footWords;
  }

  int words() {
    return footWords + Words.covering(maxHeadBytes);
  }

  /** The word of the state that holds a place. */
  int wordOf(int place) {
    return place < SLOT_PLACE ? place / Long.BYTES : slotWord() + (place - SLOT_PLACE) / Long.BYTES;
  }

  /** Where a place of the slot lies in a row. In the foot it is negative, counted from the end. */
  int offsetOf(int place) {
    return place - SLOT_PLACE - footWords * Long.BYTES;
  }
}
