package io.walpress.codec.wal;

import io.walpress.codec.DamagedException;
import io.walpress.codec.LittleEndian;
import io.walpress.codec.wal.rows.RowCoder;
import io.walpress.codec.wal.rows.Table;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Codes each WAL record's class and xid as a <em>step</em> from the last WAL record of the current
 * transaction, and keeps part of the context for each transaction. For one thread at a time.
 *
 * <p>A step is 2 * (class + 1), plus 1 if the WAL record has the next xid not yet seen. A step of 0
 * is followed by an xid to switch to, and by a step from there.
 */
final class Transactions {
  private static final int SWITCH = 0;
  private static final int SLOTS = 256;
  private static final int WORDS = RowCoder.CONTEXT_WORDS - Context.TRANSACTION;

  private final RowCoder rows;
  private final long[] context;
  private final RecordClasses classes;
  private final int[] parkedXids = new int[SLOTS];
  private final @Nullable Table[] parkedSteps = new Table[SLOTS];
  private final long[] parkedWords = new long[SLOTS * WORDS];
  private Table firstSteps;
  private Table switches;
  private Table definitionLengths;
  private Table steps;

  Transactions(RowCoder rows, RecordClasses classes) {
    this.rows = rows;
    this.context = rows.state;
    this.classes = classes;
    reset();
  }

  void reset() {
    Arrays.fill(parkedSteps, null);
    firstSteps = rows.tables.symbols(rows.tables.reserve(1));
    switches = rows.tables.numbers(rows.tables.reserve(1));
    definitionLengths = rows.tables.symbols(rows.tables.reserve(1));
    steps = firstSteps;
  }

  /** The xid of the transaction that the last step left current. */
  int xid() {
    return (int) context[Context.XID];
  }

  private int newestXid() {
    return Context.high(context[Context.XID]);
  }

  /** Encodes the step to the WAL record at {@code at}, whose class is new if null. */
  RecordClass encode(int at, @Nullable RecordClass known) {
    int xid = LittleEndian.getInt(rows.data, at + WalRecord.XID);
    int step = 2 * (1 + (known == null ? classes.size() : known.id));
    if (xid != 0 && xid != xid()) {
      if (xid == newestXid() + 1) {
        step++;
      } else {
        rows.number(steps, SWITCH);
        switchTo(xid);
      }
    }
    return take((int) rows.number(steps, step), at);
  }

  /** Decodes the step to the WAL record at {@code at}. */
  RecordClass decode(int at) {
    int step = (int) rows.number(steps, 0);
    if (step == SWITCH) {
      switchTo(0);
      step = (int) rows.number(steps, 0);
    }
    return take(step, at);
  }

  private RecordClass take(int step, int at) {
    if (step % 2 != 0) {
      park();
      int xid = newestXid() + 1;
      context[Context.XID] = Context.pair(xid, xid);
    }
    int id = step / 2 - 1;
    RecordClass taken = id == classes.size() ? define(at) : classes.get(id);
    steps = taken.steps;
    return taken;
  }

  private void switchTo(int encodedXid) {
    int xid = (int) rows.number(switches, Integer.toUnsignedLong(encodedXid));
    park();
    boolean isNewest = xid - newestXid() > 0 || newestXid() == 0;
    context[Context.XID] = Context.pair(xid, isNewest ? xid : newestXid());
    int slot = xid & (SLOTS - 1);
    Table parked = parkedSteps[slot];
    if (parked != null && parkedXids[slot] == xid) {
      steps = parked;
      System.arraycopy(parkedWords, slot * WORDS, context, Context.TRANSACTION, WORDS);
    } else {
      steps = firstSteps;
    }
  }

  private void park() {
    int slot = xid() & (SLOTS - 1);
    parkedXids[slot] = xid();
    parkedSteps[slot] = steps;
    System.arraycopy(context, Context.TRANSACTION, parkedWords, slot * WORDS, WORDS);
    context[Context.BLOCK] = Context.pair((int) context[Context.BLOCK], xid());
  }

  /** A new class is defined by its first WAL record's headers, without the LSN and the CRC. */
  private RecordClass define(int at) {
    long length =
        rows.number(definitionLengths, rows.decoding ? 0 : classes.headerBytes(rows.data, at));
    if (length < WalRecord.HEADER_BYTES || length > RecordLayout.MAX_HEADER_BYTES) {
      throw new DamagedException(
          "it defines a class of WAL record with headers of " + length + " bytes");
    }
    rows.loose(at, WalRecord.PREVIOUS);
    rows.loose(at + WalRecord.INFO, WalRecord.CRC - WalRecord.INFO);
    rows.loose(at + WalRecord.HEADER_BYTES, (int) length - WalRecord.HEADER_BYTES);
    byte[] definition = Arrays.copyOfRange(rows.data, at, at + (int) length);
    LittleEndian.putLong(definition, WalRecord.PREVIOUS, 0);
    LittleEndian.putInt(definition, WalRecord.CRC, 0);
    RecordClass defined = classes.define(definition);
    rows.rebase(
        defined.headers, at + WalRecord.HEADER_BYTES, (int) length - WalRecord.HEADER_BYTES);
    return defined;
  }
}
