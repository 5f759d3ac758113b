package io.walpress.codec.wal;

import io.walpress.codec.ByteReader;
import io.walpress.codec.Bytes;
import io.walpress.codec.DamagedException;
import io.walpress.codec.LittleEndian;
import io.walpress.codec.wal.rows.Tables;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The classes and relations that a span has met, numbered in that order. For one thread at a time.
 */
final class RecordClasses {
  private static final int HASH_BITS = 12;

  private final Tables tables;
  private final RecordLayout layout = new RecordLayout();
  private final List<RecordClass> classes = new ArrayList<>();
  private final Map<ByteBuffer, Relation> relations = new HashMap<>();
  private final @Nullable RecordClass[] byHash = new RecordClass[1 << HASH_BITS];
  private final byte[] padded = new byte[2 * RecordLayout.MAX_HEADER_BYTES];

  RecordClasses(Tables tables) {
    this.tables = tables;
  }

  void reset() {
    classes.clear();
    relations.clear();
    Arrays.fill(byHash, null);
  }

  int size() {
    return classes.size();
  }

  RecordClass get(int id) {
    return classes.get(id);
  }

  /** The class of the WAL record at {@code at}, if it is a known one. */
  @Nullable RecordClass find(byte[] data, int at) {
    RecordClass found = byHash[hash(data, at)];
    while (found != null && !found.matches(data, at)) {
      found = found.collision;
    }
    return found;
  }

  /** Hashes some bytes that a class fixes: the operation, and the first block's relation. */
  private static int hash(byte[] data, int at) {
    int key = LittleEndian.getShort(data, at + WalRecord.INFO);
    int first = at + WalRecord.HEADER_BYTES;
    if (data[first] == 0 && WalRecord.length(data, at) > WalRecord.HEADER_BYTES) {
      key += RecordLayout.relationNumberOfFirstBlock(data, first) << Short.SIZE;
    }
    return (key * 0x9E3779B1) >>> -HASH_BITS;
  }

  /** The length of the headers of the WAL record at {@code at}, or -1 if they make no sense. */
  int headerBytes(byte[] data, int at) {
    return layout.parseAnyVersion(data, at) ? layout.headerBytes : -1;
  }

  /** Adds the class that these headers define. */
  RecordClass define(byte[] definition) {
    System.arraycopy(definition, 0, padded, 0, definition.length);
    if (headerBytes(padded, 0) != definition.length) {
      throw new DamagedException("it defines an impossible class of WAL record");
    }
    RecordClass.Block[] blocks = new RecordClass.Block[layout.blockCount];
    for (int i = 0; i < blocks.length; i++) {
      blocks[i] = new RecordClass.Block(layout.blocks[i], relation(layout.blocks[i]), tables);
    }
    RecordClass added = new RecordClass(classes.size(), definition, layout, blocks, tables);
    classes.add(added);
    int hash = hash(padded, 0);
    added.collision = byHash[hash];
    byHash[hash] = added;
    return added;
  }

  private Relation relation(RecordLayout.Block block) {
    ByteBuffer name = ByteBuffer.allocate(RecordLayout.RELATION_BYTES + 1);
    name.put(padded, block.relationAt, RecordLayout.RELATION_BYTES);
    name.put((byte) (padded[block.at + RecordLayout.BLOCK_FLAGS] & RecordLayout.FORK_MASK)).flip();
    Relation relation = relations.get(name);
    if (relation == null) {
      relation = new Relation(relations.size(), tables);
      relations.put(name, relation);
    }
    return relation;
  }

  void save(Bytes out) {
    out.putVarint(classes.size());
    for (RecordClass saved : classes) {
      out.putVarint(saved.definition.length);
      out.put(saved.definition);
    }
  }

  void restore(ByteReader in) {
    for (int count = in.getCount(in.remaining()); count > 0; count--) {
      define(in.getBytes(in.getCount(RecordLayout.MAX_HEADER_BYTES)));
    }
  }
}
