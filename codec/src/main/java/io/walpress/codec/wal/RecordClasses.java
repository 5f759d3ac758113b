package io.walpress.codec.wal;

import io.walpress.codec.ByteReader;
import io.walpress.codec.Bytes;
import io.walpress.codec.DamagedException;
import io.walpress.codec.LittleEndian;
import io.walpress.codec.wal.rows.Tables;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The classes and relations that a span has met, numbered in that order. For one thread at a time.
 */
final class RecordClasses {
  private static final int HASH_BITS = 12;
  private static final int MIXER = 0x9E3779B1;

  private final Tables tables;
  private final RecordLayout layout = new RecordLayout();

  private final Map<ByteBuffer, Relation> relations = new HashMap<>();
  private final @Nullable RecordClass[] byHash = new RecordClass[1 << HASH_BITS];
  private final byte[] padded = new byte[2 * RecordLayout.MAX_HEADER_BYTES];

  private RecordClass[] classes = new RecordClass[64];
  private int size;

  RecordClasses(Tables tables) {
    this.tables = tables;
  }

  void reset() {
    Arrays.fill(classes, null);
    size = 0;
    relations.clear();
    Arrays.fill(byHash, null);
  }

  int size() {
    return size;
  }

  RecordClass get(int id) {
    return classes[id];
  }

  /** The class of the WAL record at {@code at}, if it is a known one. */
  @Nullable RecordClass find(byte[] data, int at) {
    int key = key(data, at);
    RecordClass compact = find(key + WalRecord.length(data, at), data, at);
    return compact != null ? compact : find(key, data, at);
  }

  private @Nullable RecordClass find(int key, byte[] data, int at) {
    RecordClass found = byHash[(key * MIXER) >>> (Integer.SIZE - HASH_BITS)];
    while (found != null && !found.matches(data, at)) {
      found = found.collision;
    }
    return found;
  }

  /**
   * Some bytes that a class fixes: the operation, and the first block's relation. A compact class
   * adds its length.
   */
  private static int key(byte[] data, int at) {
    int key = LittleEndian.getShort(data, at + WalRecord.INFO) << Byte.SIZE;
    int first = at + WalRecord.HEADER_BYTES;
    if (data[first] == 0 && WalRecord.length(data, at) > WalRecord.HEADER_BYTES) {
      key += RecordLayout.relationNumberOfFirstBlock(data, first) * MIXER;
    }
    return key;
  }

  /** The length of the headers of the WAL record at {@code at}, or -1 if they make no sense. */
  int headerBytes(byte[] data, int at) {
    return layout.parseAnyVersion(data, at) ? layout.headerBytes : -1;
  }

  /** What {@link RecordClass#leadBytes} would be for the WAL record at {@code at}, or else -1. */
  int leadBytes(byte[] data, int at) {
    int length = WalRecord.length(data, at);
    int headerBytes = headerBytes(data, at);
    return headerBytes > 0 && length <= CompactRow.maxLength(Operation.of(data, at), layout)
        ? length
        : headerBytes;
  }

  /** Adds the class that these headers define. */
  RecordClass define(byte[] definition) {
    System.arraycopy(definition, 0, padded, 0, definition.length);
    if (headerBytes(padded, 0) != definition.length) {
      throw new DamagedException("it defines an impossible class of WAL record");
    }
    Relation[] ofBlocks = new Relation[layout.blockCount];
    Arrays.setAll(ofBlocks, i -> relation(layout.blocks[i]));
    RecordClass added = new RecordClass(size, definition, layout, ofBlocks, tables);
    if (size == classes.length) {
      classes = Arrays.copyOf(classes, size * 2);
    }
    classes[size++] = added;
    int hash =
        ((key(padded, 0) + (added.compact != null ? added.leadBytes() : 0)) * MIXER)
            >>> (Integer.SIZE - HASH_BITS);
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
      tables.nameOwner(name.hashCode());
      relation = new Relation(relations.size(), tables);
      relations.put(name, relation);
    }
    return relation;
  }

  void save(Bytes out) {
    out.putVarint(size);
    for (RecordClass saved : Arrays.copyOf(classes, size)) {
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
