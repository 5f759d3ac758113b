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

  /** A longer list of item numbers is not one row. */
  private static final int MAX_ITEM_ROW_BYTES = 32;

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

  private final long[] gathered = new long[RecordLayout.MAX_HEADER_BYTES / Long.BYTES];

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

  /** Codes a WAL record's {@link RecordClass#leadBytes}, but for the fixed header. */
  void codeLead(RecordClass type, int at) {
    Block first = type.firstBlock;
    if (first != null) {
      context[Context.RELATION_BLOCKS] = first.relation.blocks;
      context[Context.ITEM] = first.relation.lastItem;
    }
    CompactRow compact = type.compact;
    if (compact == null) {
      rows.row(
          type.headers, at + WalRecord.HEADER_BYTES, type.headerBytes - WalRecord.HEADER_BYTES);
      return;
    }
    int word = type.headers.headWord;
    if (rows.decoding) {
      rows.words(type.headers, gathered);
      compact.scatter(context, word, rows.data, at);
    } else {
      compact.gather(rows.data, at, gathered);
      rows.words(type.headers, gathered);
    }
    if (compact.mainWord >= 0) {
      noteMain(type, context[word + compact.mainWord]);
    }
    if (first != null) {
      int number = first.number(rows.data, at);
      noteBlock(first, number);
      if (type.operation == Operation.HEAP_UPDATE && compact.mainWord >= 0) {
        int item = LittleEndian.getShort(rows.data, at + type.leadBytes() - Short.BYTES);
        first.relation.lastItem = item;
        context[Context.TUPLE_ADDRESS] = Context.pair(number, item);
      }
    }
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
    if (type.firstBlock != null) {
      context[Context.ITEM] = lastItems[pageSlot(type.firstBlock, at)];
    }
    if (mainBytes > 0) {
      if (mainBytes > MAX_ITEM_ROW_BYTES
          && type.operation == Operation.HEAP_MULTI_INSERT
          && window.holds(mainAt, mainBytes)) {
        codeItemPairs(tables.symbols(type.itemPairs), mainAt, mainBytes);
      } else {
        window.row(tables.byLength(type.mainTables, mainBytes), mainAt, mainBytes);
      }
      if (whole) {
        noteMain(
            type,
            LittleEndian.getLong(data, mainAt)
                & (-1L >>> (Math.max(Long.BYTES - mainBytes, 0) * Byte.SIZE)));
      }
    }
    // Decoding the blocks may spill over onto the main data, which was decoded before them.
    int spillAt = Math.min(mainAt, window.to);
    long spilledOn = LittleEndian.getLong(data, spillAt);
    int partAt = at + type.headerBytes;
    for (Block block : type.blocks) {
      int number = block.number(data, at);
      noteBlock(block, number);
      if (block.hasImage) {
        partAt = codeImage(block, number, partAt, block.imageBytes(data, at));
      }
      int dataBytes = block.dataBytes(data, at);
      if (dataBytes > 0) {
        codeData(type, block, at, partAt, dataBytes, whole ? mainAt : -1);
        partAt += dataBytes;
        if (rows.decoding) {
          LittleEndian.putLong(data, spillAt, spilledOn);
        }
      }
    }
  }

  private int pageSlot(Block block, int at) {
    return (int)
        (KnownTuples.hash(block.relation, block.number(rows.data, at), 0) >>> -LAST_ITEM_BITS);
  }

  private void noteBlock(Block block, int number) {
    context[Context.BLOCK] = Context.pair(number, Context.high(context[Context.BLOCK]));
    context[Context.TRANSACTION] = Integer.toUnsignedLong(number);
    block.relation.visit(number);
  }

  private void noteMain(RecordClass type, long first) {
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
      packed.codeHeap(block.relation, at, length, mainBytes);
    } else if (operation == Operation.BTREE_SPLIT) {
      packed.codeIndex(block.relation, at, length);
    } else if (operation == Operation.ITEM_LIST
        && length > MAX_ITEM_ROW_BYTES
        && window.holds(at, length)) {
      codeItemPairs(tables.symbols(type.itemPairs), at, length);
    } else if (operation == Operation.HEAP_INSERT && mainAt >= 0 && mainBytes >= Short.BYTES) {
      codeTuple(tables.varying(block.relation.inserted), block, recordAt, at, length, mainAt);
    } else if (operation == Operation.HEAP_UPDATE
        && mainAt >= 0
        && mainBytes >= Operation.UPDATE_MAIN_BYTES) {
      codeUpdate(type, block, recordAt, at, length, mainAt);
    } else {

      window.row(tables.byLength(block.dataTables, length), at, length);
    }
  }

  /** Item numbers come in ascending order or in pairs, so each is like the one two before it. */
  private void codeItemPairs(Table table, int at, int length) {
    byte[] data = rows.data;
    int end = at + length;
    for (; at + Integer.BYTES <= end; at += Integer.BYTES) {
      long pair = rows.number(table, Integer.toUnsignedLong(LittleEndian.getInt(data, at)));
      LittleEndian.putInt(data, at, (int) pair);
    }
    rows.loose(at, end - at);
  }

  private void codeUpdate(
      RecordClass type, Block block, int recordAt, int at, int length, int mainAt) {
    byte[] data = rows.data;
    int itemAt = mainAt + Operation.UPDATE_NEW_ITEM;
    if ((data[mainAt + Operation.UPDATE_FLAGS] & Operation.UPDATE_IS_PARTIAL) != 0) {
      noteAddress(block, recordAt, itemAt);
      window.row(tables.byLength(block.dataTables, length), at, length);
      return;
    }
    // The old page is the second block if it is another; a block of the visibility map is not it.
    boolean moved = type.blocks.length > 1 && type.blocks[1].relation == block.relation;
    int oldBlock = (moved ? type.blocks[1] : block).number(data, recordAt);
    int oldItem = LittleEndian.getShort(data, mainAt + Operation.UPDATE_OLD_ITEM);
    long old = known.find(data, block.relation, oldBlock, oldItem);
    Table table =
        tables.varying(
            old == KnownTuples.NONE ? block.relation.updated : block.relation.updatedFromOld);
    if (old != KnownTuples.NONE) {
      rows.rebase(table, KnownTuples.at(old), KnownTuples.length(old));
    }
    codeTuple(table, block, recordAt, at, length, itemAt);
  }

  private void codeTuple(Table table, Block block, int recordAt, int at, int length, int itemAt) {
    int rowAt = at - TUPLE_LEAD;
    int rowBytes = length + TUPLE_LEAD;
    int item = noteAddress(block, recordAt, itemAt);
    window.row(table, rowAt, rowBytes);
    byte[] data = rows.data;
    known.putTuple(block.relation, block.number(data, recordAt), item, rowAt, rowBytes);
    // Words past either end of a short tuple are replaced by the nearest ones within it.
    int lastWordAt = at + length - Long.BYTES;
    if (lastWordAt >= rowAt) {
      for (int i = 0; i < Context.TUPLE_HEAD_WORDS; i++) {
        context[Context.TUPLE + i] =
            LittleEndian.getLong(data, Math.min(rowAt + (i + 1) * Long.BYTES, lastWordAt));
      }
      context[Context.TUPLE_END] = LittleEndian.getLong(data, lastWordAt);
    }
  }

  private int noteAddress(Block block, int recordAt, int itemAt) {
    int item = LittleEndian.getShort(rows.data, itemAt);
    lastItems[pageSlot(block, recordAt)] = (char) item;
    block.relation.lastItem = item;
    context[Context.TUPLE_ADDRESS] = Context.pair(block.number(rows.data, recordAt), item);
    return item;
  }

  long memoryBytes() {
    return known.memoryBytes();
  }
}
