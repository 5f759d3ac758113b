package io.walpress.codec.wal;

import io.walpress.codec.wal.rows.Tables;

/** One fork of a table or index, and the numbers of the tables that its pages are coded with. */
final class Relation {
  final int id;
  final int pageForms;
  final int pageHeaders;
  final int pointerRuns;
  final int tupleLengths;
  final int heapTuples;
  final int indexTuples;
  final int specials;

  // For whole heap tuples in WAL records.
  final int inserted;
  final int multiInserted;
  final int updated;
  final int updatedFromOld;

  /** As {@link Context#RELATION_BLOCKS}. */
  long blocks;

  /** The item that an update last added to any block. */
  int lastItem;

  Relation(int id, Tables tables) {
    this.id = id;
    pageForms = tables.reserve(1);
    pageHeaders = tables.reserve(1);
    pointerRuns = tables.reserve(1);
    tupleLengths = tables.reserve(1);
    heapTuples = tables.reserve(1);
    inserted = tables.reserve(1);
    multiInserted = tables.reserve(1);
    updated = tables.reserve(1);
    updatedFromOld = tables.reserve(1);
    indexTuples = tables.reserve(Tables.BY_LENGTH);
    specials = tables.reserve(Tables.BY_LENGTH);
  }

  void visit(int block) {
    if (block != (int) blocks) {
      blocks = Context.pair(block, (int) blocks);
    }
  }
}
