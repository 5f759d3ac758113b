package io.walpress.codec.wal;

import java.util.function.Consumer;

/**
 * Finds the WAL records in runs of WAL, and reports each intact one as soon as its last byte is
 * fed. It holds one page, however long they are. For one thread at a time.
 *
 * <p>Runs may begin and end anywhere. One that does not continue the last starts the search anew.
 * What is no WAL record is passed over in silence: zeros after a segment switch, stale pages,
 * abandoned and damaged WAL records.
 */
public final class WalRecordScanner {
  private final Consumer<WalRecordInfo> listener;
  private final RecordAssembler assembler = new RecordAssembler();
  private final byte[] page = new byte[WalPage.BYTES];

  /** Where {@link #page} goes on: the next page's header waits here until it is whole. */
  private final byte[] header = new byte[WalPage.SHORT_HEADER_BYTES];

  private int magic = RecordAssembler.UNKNOWN_MAGIC;
  private long nextLsn = -1;
  private long pageLsn;
  private int filled;
  private boolean awaitsHeader;

  /** The first byte of the page that is not dealt with; beyond the page if it is of no use. */
  private int cursor;

  /** Whether the cursor follows a known WAL record. If not, any place after it may begin one. */
  private boolean inStep;

  public WalRecordScanner(Consumer<WalRecordInfo> listener) {
    this.listener = listener;
  }

  /** Takes the run that begins at {@code lsn}. */
  public void feed(long lsn, byte[] data, int from, int length) {
    if (lsn != nextLsn) {
      jumpTo(lsn);
    }
    nextLsn = lsn + length;
    for (int done = 0; done < length; ) {
      int offset = WalPage.offset(lsn + done);
      awaitsHeader |= offset == 0;
      byte[] target = awaitsHeader ? header : page;
      int count = Math.min(length - done, target.length - offset);
      System.arraycopy(data, from + done, target, offset, count);
      done += count;
      if (!awaitsHeader) {
        filled = offset + count;
        scan();
      } else if (offset + count == header.length) {
        turnPage(lsn + done - header.length);
      }
    }
  }

  private void jumpTo(long lsn) {
    filled = WalPage.offset(lsn);
    pageLsn = lsn - filled;
    cursor = filled == 0 ? WalPage.BYTES : WalRecord.align(filled);
    awaitsHeader = false;
    loseStep();
  }

  private void loseStep() {
    assembler.abandon();
    inStep = false;
  }

  private void turnPage(long lsn) {
    boolean valid = WalPage.isHeader(header, 0) && WalPage.address(header, 0) == lsn;
    int remaining = WalPage.remaining(header, 0);
    if (valid && !inStep && remaining > 0) {
      beginRecordThatLacks(remaining);
    }
    pageLsn = lsn;
    filled = header.length;
    awaitsHeader = false;
    if (!valid || remaining < 0 || remaining > WalRecord.MAX_BYTES) {
      loseStep();
      cursor = WalPage.BYTES;
      return;
    }
    magic = WalPage.magic(header, 0);
    cursor = WalPage.headerBytes(header, 0);
    inStep = true;
    if (remaining != assembler.missing()) {
      assembler.abandon();
      cursor += WalRecord.align(remaining);
    }
  }

  /** The next page's header gives away which length on this page was a real one. */
  private void beginRecordThatLacks(int remaining) {
    for (int at = cursor; at < WalPage.BYTES; at += WalRecord.ALIGNMENT) {
      int length = WalRecord.length(page, at);
      if (WalRecord.isLength(length) && length - (WalPage.BYTES - at) == remaining) {
        assembler.begin(pageLsn + at, length);
        assembler.add(page, at, WalPage.BYTES - at);
        return;
      }
    }
  }

  private void scan() {
    boolean advanced = true;
    while (advanced && cursor < filled) {
      if (assembler.missing() > 0) {
        continueRecord();
      } else {
        advanced = inStep ? beginRecord() : search();
      }
    }
  }

  private boolean beginRecord() {
    if (cursor + Integer.BYTES > filled) {
      return false;
    }
    int length = WalRecord.length(page, cursor);
    inStep = WalRecord.isLength(length);
    if (inStep) {
      assembler.begin(pageLsn + cursor, length);
    }
    return true;
  }

  private void continueRecord() {
    int count = Math.min(assembler.missing(), filled - cursor);
    assembler.add(page, cursor, count);
    cursor += count;
    if (assembler.missing() == 0) {
      inStep = report(cursor);
      cursor = WalRecord.align(cursor);
    }
  }

  /** Looks for an intact WAL record that lies wholly in what has come of this page. */
  private boolean search() {
    for (int at = cursor; at + WalRecord.HEADER_BYTES <= filled; at += WalRecord.ALIGNMENT) {
      int length = WalRecord.length(page, at);
      if (WalRecord.isLength(length) && length <= filled - at) {
        assembler.begin(pageLsn + at, length);
        assembler.add(page, at, length);
        if (report(at + length)) {
          cursor = WalRecord.align(at + length);
          inStep = true;
          return true;
        }
      }
    }
    return false;
  }

  private boolean report(int end) {
    WalRecordInfo record = assembler.finish(pageLsn + WalRecord.align(end), magic);
    if (record != null) {
      listener.accept(record);
    }
    return record != null;
  }
}
