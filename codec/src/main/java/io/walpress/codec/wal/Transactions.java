package io.walpress.codec.wal;

import io.walpress.codec.DamagedException;
import io.walpress.codec.LittleEndian;
import io.walpress.codec.wal.rows.RowCoder;
import java.util.Arrays;

/**
 * Codes each WAL record's class and xid as a <em>step</em> from the last WAL record of the current
 * transaction, and keeps part of the context for each transaction. For one thread at a time.
 *
 * <p>A step is 2 * (class + 1), plus 1 if the WAL record has the next xid not yet seen. A step of 0
 * or less switches to another transaction, and is followed by a step from there.
 */
final class Transactions {
  /** The step before an xid given in full. */
  private static final int SWITCH = 0;

  /** The step back to the transaction that was current before this one. */
  private static final int SWITCH_BACK = -1;

  /** The step to the newest xid. Those below it lead to ever older ones. */
  private static final int SWITCH_NEWEST = -2;

  private static final int NEAR_XIDS = 64;
  private static final int NONE = -1;
  private static final int SLOTS = 256;
  private static final int WORDS = RowCoder.CONTEXT_WORDS - Context.TRANSACTION;

  private final RowCoder rows;
  private final long[] context;
  private final RecordClasses classes;
  private final int[] parkedXids = new int[SLOTS];
  private final int[] parkedSteps = new int[SLOTS];
  private final long[] parkedWords = new long[SLOTS * WORDS];
  // Numbers of tables. Storing references for each WAL record would cost a collector's barrier.
  private int firstSteps;
  private int switches;
  private int definitionLengths;
  private int steps;

  Transactions(RowCoder rows, RecordClasses classes) {
    this.rows = rows;
    this.context = rows.state;
    this.classes = classes;
  }

  void reset() {
    Arrays.fill(parkedSteps, NONE);
    firstSteps = rows.tables.reserve(1);
    switches = rows.tables.reserve(1);
    definitionLengths = rows.tables.reserve(1);
    steps = firstSteps;
  }

  /** The xid of the transaction that the last step left current. */
  int xid() {
    return (int) context[Context.XID];
  }

  private int formerXid() {
    return Context.high(context[Context.BLOCK]);
  }

  private int newestXid() {
    return Context.high(context[Context.XID]);
  }

  /** Encodes the step to the WAL record at {@code at}, given the id of its class. */
  RecordClass encode(int at, int classId) {
    int xid = LittleEndian.getInt(rows.data, at + WalRecord.XID);
    int step = 2 * (1 + classId);
    if (xid != 0 && xid != xid()) {
      if (xid == newestXid() + 1) {
        step++;
      } else {
        int age = newestXid() - xid;
        int near = age >= 0 && age < NEAR_XIDS ? SWITCH_NEWEST - age : SWITCH;
        switchBy(codeStep(xid == formerXid() ? SWITCH_BACK : near), xid);
      }
    }
    return take(codeStep(step), at);
  }

  /** Decodes the step to the WAL record at {@code at}. */
  RecordClass decode(int at) {
    int step = codeStep(0);
    if (step <= SWITCH) {
      switchBy(step, 0);
      step = codeStep(0);
    }
    return take(step, at);
  }

  private int codeStep(int step) {
    return (short) rows.number(rows.tables.symbols(steps), step & 0xFFFF);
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

  private void switchBy(int step, int encodedXid) {
    int xid = step == SWITCH_BACK ? formerXid() : newestXid() + (step - SWITCH_NEWEST);
    if (step == SWITCH) {
      xid = (int) rows.number(rows.tables.numbers(switches), Integer.toUnsignedLong(encodedXid));
    }
    park();
    boolean isNewest = xid - newestXid() > 0 || newestXid() == 0;
    context[Context.XID] = Context.pair(xid, isNewest ? xid : newestXid());
    int slot = xid & (SLOTS - 1);
    int parked = parkedSteps[slot];
    if (parked != NONE && parkedXids[slot] == xid) {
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
        rows.number(
            rows.tables.symbols(definitionLengths),
            rows.decoding ? 0 : classes.headerBytes(rows.data, at));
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
