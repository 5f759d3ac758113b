package io.walpress.codec.wal;

import io.walpress.codec.ByteReader;
import io.walpress.codec.Bytes;
import io.walpress.codec.LittleEndian;
import io.walpress.codec.wal.RecordClass.Block;
import io.walpress.codec.wal.rows.RowCoder;
import io.walpress.codec.wal.rows.Table;
import io.walpress.codec.wal.rows.Tables;
import java.util.Arrays;

/**
 * Cuts a WAL record into rows and keeps their {@link Context}, for encoder and decoder alike. It
 * may therefore look only at bytes that were already coded. For one thread at a time.
 */
final class RecordModel {
  /** Longer WAL records are left loose, which bounds what must be kept while one is unfinished. */
  static final int MAX_RECORD_BYTES = 1 << 20;

  /** A heap tuple's row begins this much early, so that its attributes are aligned in it. */
  private static final int TUPLE_LEAD = 2;

  private static final int LAST_ITEM_BITS = 12;

  final RecordClasses classes;
  final Transactions transactions;
  final Window window;
  private final RowCoder rows;
  private final Tables tables;
  private final long[] context;
  private final PageImages images;
  private final PackedTuples packed;
  private final KnownTuples known = new KnownTuples();

  /** By a hash of the page, the item that was last added to it. */
  private final char[] lastItems = new char[1 << LAST_ITEM_BITS];

  /** The LSN of the last WAL record, which the next one holds. */
  long lastLsn;

  private int lastLength;

  RecordModel(RowCoder rows) {
    this.rows = rows;
    tables = rows.tables;
    context = rows.state;
    window = new Window(rows);
    classes = new RecordClasses(tables);
    transactions = new Transactions(rows, classes);
    images = new PageImages(rows, window);
    packed = new PackedTuples(rows, window);
  }

  void reset() {
    lastLsn = 0;
    lastLength = 0;
    forget();
  }

  /** Precedes each WAL record: starts afresh if the tables are full, and tells whether it did. */
  boolean makeRoom() {
    boolean full = tables.isFull();
    if (full) {
      forget();
    }
    return full;
  }

  private void forget() {
    rows.reset();
    classes.reset();
    transactions.reset();
    packed.reset();
    known.clear();
    Arrays.fill(lastItems, (char) 0);
  }

  /** Follows a cut of the history, after which positions in it mean nothing. */
  void forgetPositions() {
    known.clear();
  }

  void save(Bytes out) {
    classes.save(out);
    tables.save(out);
  }

  void restore(ByteReader in) {
    classes.restore(in);
    tables.restore(in);
  }

  /** Codes the headers after the fixed one, which must lie in the window. */
  void codeHeaders(RecordClass type, int at) {
    if (type.blocks.length > 0) {
      context[Context.RELATION_BLOCKS] = type.blocks[0].relation.blocks;
    }
    rows.row(type.headers, at + WalRecord.HEADER_BYTES, type.headerBytes - WalRecord.HEADER_BYTES);
  }

  /** Moves {@link #lastLsn} on to the WAL record at hand. */
  void advance(int length) {
    lastLsn = WalPage.after(lastLsn, lastLength);
    lastLength = length;
    context[Context.LSN] = lastLsn;
  }

  /** Codes what the window has of the rest: the main data first, since it explains the blocks. */
  void codeBody(RecordClass type, int at, int length) {
    byte[] data = rows.data;
    int mainBytes = type.mainBytes(data, at);
    int mainAt = at + length - mainBytes;
    boolean whole = window.reaches(at + length);
    if (type.blocks.length > 0) {
      context[Context.ITEM] = lastItems[pageSlot(type.blocks[0], at)];
    }
    if (mainBytes > 0) {
      window.row(tables.byLength(type.mainTables, mainBytes), mainAt, mainBytes);
      if (whole) {
        noteMain(type, mainAt, mainBytes);
      }
    }
    int partAt = at + type.headerBytes;
    for (Block block : type.blocks) {
      int number = block.number(data, at);
      context[Context.BLOCK] = Context.pair(number, Context.high(context[Context.BLOCK]));
      context[Context.TRANSACTION] = Integer.toUnsignedLong(number);
      block.relation.visit(number);
      if (block.hasImage) {
        partAt = codeImage(block, number, partAt, block.imageBytes(data, at));
      }
      int dataBytes = block.dataBytes(data, at);
      if (dataBytes > 0) {
        codeData(type, block, at, partAt, dataBytes, whole ? mainAt : -1);
        partAt += dataBytes;
      }
    }
  }

  private int pageSlot(Block block, int at) {
    return (int)
        (KnownTuples.hash(block.relation, block.number(rows.data, at), 0) >>> -LAST_ITEM_BITS);
  }

  private void noteMain(RecordClass type, int mainAt, int mainBytes) {
    long first = LittleEndian.getLong(rows.data, mainAt);
    first &= mainBytes >= Long.BYTES ? -1 : (1L << (mainBytes * Byte.SIZE)) - 1;
    context[type.operation == Operation.TRANSACTION_END ? Context.TIME : Context.MAIN] = first;
  }

  private int codeImage(Block block, int number, int at, int length) {
    if (block.compressed) {
      window.loose(at, at + length);
    } else {
      images.code(block.relation, at, length);
      if (window.reaches(at + length)) {
        known.putPage(block.relation, number, at, length);
      }
    }
    return at + length;
  }

  /** Codes a block's data. {@code mainAt} is negative if the main data is not known yet. */
  private void codeData(
      RecordClass type, Block block, int recordAt, int at, int length, int mainAt) {
    int mainBytes = type.mainBytes(rows.data, recordAt);
    Operation operation = type.operation;
    if (operation == Operation.HEAP_MULTI_INSERT) {
      packed.codeHeap(block.relation, type.tupleTables, at, length, mainBytes);
    } else if (operation == Operation.BTREE_SPLIT) {
      packed.codeIndex(block.relation, at, length);
    } else if (mainAt < 0 || mainBytes < Short.BYTES || operation == Operation.OTHER) {
      window.row(tables.byLength(block.dataTables, length), at, length);
    } else if (operation == Operation.HEAP_INSERT) {
      codeTuple(tables.varying(type.tupleTables), block, recordAt, at, length, mainAt);
    } else if (operation == Operation.HEAP_UPDATE && mainBytes >= Operation.UPDATE_MAIN_BYTES) {
      codeUpdate(type, block, recordAt, at, length, mainAt);
    } else {
      lastItems[pageSlot(block, recordAt)] = (char) LittleEndian.getShort(rows.data, mainAt);
      window.row(tables.byLength(block.dataTables, length), at, length);
    }
  }

  private void codeUpdate(
      RecordClass type, Block block, int recordAt, int at, int length, int mainAt) {
    byte[] data = rows.data;
    int itemAt = mainAt + Operation.UPDATE_NEW_ITEM;
    if ((data[mainAt + Operation.UPDATE_FLAGS] & Operation.UPDATE_IS_PARTIAL) != 0) {
      window.row(tables.byLength(block.dataTables, length), at, length);
      noteAddress(block, recordAt, itemAt);
      return;
    }
    int oldBlock = type.blocks[type.blocks.length - 1].number(data, recordAt);
    int oldItem = LittleEndian.getShort(data, mainAt + Operation.UPDATE_OLD_ITEM);
    long old = known.find(data, block.relation, oldBlock, oldItem);
    Table table = tables.varying(type.tupleTables + (old == KnownTuples.NONE ? 0 : 1));
    if (old != KnownTuples.NONE) {
      rows.rebase(table, KnownTuples.at(old), KnownTuples.length(old));
    }
    codeTuple(table, block, recordAt, at, length, itemAt);
  }

  private void codeTuple(Table table, Block block, int recordAt, int at, int length, int itemAt) {
    int rowAt = at - TUPLE_LEAD;
    int rowBytes = length + TUPLE_LEAD;
    window.row(table, rowAt, rowBytes);
    int item = noteAddress(block, recordAt, itemAt);
    byte[] data = rows.data;
    known.putTuple(block.relation, block.number(data, recordAt), item, rowAt, rowBytes);
    // Words past either end of a short tuple are replaced by the nearest ones within it.
    int lastWordAt = at + length - Long.BYTES;
    if (lastWordAt >= rowAt) {
      for (int i = 0; i < Context.TUPLE_HEAD_WORDS; i++) {
        context[Context.TUPLE + i] =
            LittleEndian.getLong(data, Math.min(rowAt + (i + 1) * Long.BYTES, lastWordAt));
      }
      for (int i = 0; i < Context.TUPLE_FOOT_WORDS; i++) {
        context[Context.TUPLE + Context.TUPLE_HEAD_WORDS + i] =
            LittleEndian.getLong(data, Math.max(lastWordAt - i * Long.BYTES, rowAt));
      }
    }
  }

  private int noteAddress(Block block, int recordAt, int itemAt) {
    int item = LittleEndian.getShort(rows.data, itemAt);
    lastItems[pageSlot(block, recordAt)] = (char) item;
    context[Context.TUPLE_ADDRESS] = Context.pair(block.number(rows.data, recordAt), item);
    return item;
  }

  long memoryBytes() {
    return known.memoryBytes();
  }
}
