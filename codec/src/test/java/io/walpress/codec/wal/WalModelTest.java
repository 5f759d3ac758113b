package io.walpress.codec.wal;

import static org.assertj.core.api.Assertions.assertThat;

import io.walpress.codec.Batch;
import io.walpress.codec.Bytes;
import io.walpress.codec.Decoder;
import io.walpress.codec.Encoder;
import io.walpress.codec.LittleEndian;
import io.walpress.codec.wal.MadeUpWal.Block;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Each transform and each limit of the model, on WAL made for it: exact, and also effective. */
class WalModelTest {
  private static final byte[] NOTHING = new byte[0];
  private static final int XLOG = 0;
  private static final int HEAP2 = 9;
  private static final int HEAP = 10;
  private static final int BTREE = 11;
  private static final int PAGE_IMAGE = 0xB0;

  private final Random random = new Random(1);
  private final MadeUpWal wal = new MadeUpWal(MadeUpWal.MAGIC_18);

  private static byte[] noise(Random random, int length) {
    byte[] bytes = new byte[length];
    random.nextBytes(bytes);
    return bytes;
  }

  @Example
  void headersChecksumsAndPageHeadersCostNothingAcrossSegments() {
    for (int i = 0; i < 60_000; i++) {
      wal.add(1, 0, 1000 + i, new byte[11]);
    }
    assertThat(Spans.roundTrip(wal.bytes(), 1 << 20)).isLessThan(500);
  }

  @Example
  void pageImagesAreModelledInEveryVersionAndAcrossFrames() {
    for (int magic : new int[] {MadeUpWal.MAGIC_14, MadeUpWal.MAGIC_18}) {
      MadeUpWal images = new MadeUpWal(magic);
      int apply = magic == MadeUpWal.MAGIC_14 ? 0x04 : 0x02;
      for (int i = 0; i < 200; i++) {
        images.add(
            XLOG,
            PAGE_IMAGE,
            0,
            NOTHING,
            Block.withImage(7, i, MadeUpWal.page(100, 61, i * 100), 1 | apply));
        images.add(
            XLOG, PAGE_IMAGE, 0, NOTHING, Block.withImage(7, i, new byte[50], 1 | (apply ^ 0x06)));
      }
      byte[] bytes = images.bytes();
      List<WalRecordInfo> records = new ArrayList<>();
      new WalRecordScanner(records::add).feed(MadeUpWal.START_LSN, bytes, 0, bytes.length);
      assertThat(records).hasSize(400).allMatch(record -> record.blocks().get(0).relation() == 7);
      assertThat(Spans.roundTrip(bytes, 1 << 20)).isLessThan(1500);
      assertThat(Spans.roundTrip(bytes, 50_001)).isLessThan(5000);
    }
  }

  @Property(seed = "1", tries = 100)
  void pagesWithAnyPointersComeBackExactly(@ForAll long seed) {
    Random random = new Random(seed);
    MadeUpWal images = new MadeUpWal(MadeUpWal.MAGIC_18);
    for (int i = 0; i < 30; i++) {
      int tuples = 1 + random.nextInt(100);
      byte[] image = MadeUpWal.page(tuples, 28 + random.nextInt(40), i);
      for (int changes = random.nextInt(6); changes > 0; changes--) {
        int at = DataPage.pointerAt(0, random.nextInt(tuples));
        switch (random.nextInt(4)) {
          case 0 -> image[random.nextInt(image.length)] = (byte) random.nextInt();
          case 1 -> image[12 + random.nextInt(6)] ^= (byte) (1 << random.nextInt(8));
          case 2 ->
              LittleEndian.putInt(
                  image,
                  at,
                  DataPage.pointer(image, 0, random.nextInt(tuples)) + 8 * random.nextInt(3));
          default -> LittleEndian.putInt(image, at, random.nextInt(1 << 17));
        }
      }
      images.add(XLOG, PAGE_IMAGE, 0, NOTHING, Block.withImage(7, i, image, 1));
      images.add(
          HEAP, 0x20, 9, update(random.nextInt(tuples + 2)), Block.withData(7, i, new byte[70]));
    }
    Spans.roundTrip(
        Spans.cut(images.bytes(), () -> 1 + random.nextInt(1 << random.nextInt(16))), null);
  }

  private static byte[] update(int oldItem) {
    byte[] main = new byte[Operation.UPDATE_MAIN_BYTES];
    LittleEndian.putShort(main, Operation.UPDATE_OLD_ITEM, oldItem);
    return main;
  }

  @Example
  void updateIsCodedAgainstTheTupleItReplaces() {
    List<byte[]> tuples = new ArrayList<>();
    for (int i = 0; i < 1000; i++) {
      tuples.add(noise(random, 62));
      wal.add(HEAP, 0, 9, new byte[] {1, 0, 0}, Block.withData(7, i, tuples.get(i)));
    }
    int inserts = Spans.roundTrip(wal.bytes(), 1 << 20);
    for (int i = 0; i < 1000; i++) {
      for (int at = 6; at < 62; at += 8) {
        tuples.get(i)[at]++;
      }
      wal.add(HEAP, 0x40, 9, update(1), Block.withData(7, i, tuples.get(i)));
    }
    assertThat(Spans.roundTrip(wal.bytes(), 1 << 20) - inserts).isLessThan(inserts / 8);
  }

  @Example
  void packedTuplesAndItemListsAreCutIntoRows() {
    for (int record = 0, key = 0; record < 200; record++) {
      Bytes heap = new Bytes();
      Bytes index = new Bytes();
      Bytes items = new Bytes();
      for (int i = 0; i < 100; i++, key++) {
        heap.put(new byte[heap.size() % 2]);
        heap.putLong(10);
        heap.putLong(key);
        heap.put(1);
        index.putLong(16L << 48);
        index.putLong(key);
        items.putShort(key);
      }
      wal.add(HEAP2, 0x50, 9, new byte[4], Block.withData(7, record, heap.toArray()));
      wal.add(BTREE, 0x40, 9, new byte[10], Block.withData(8, record, index.toArray()));
      wal.add(HEAP2, 0x10, 0, new byte[8], Block.withData(7, record, items.toArray()));
    }
    assertThat(Spans.roundTrip(wal.bytes(), 1 << 20)).isLessThan(2000);
    assertThat(Spans.roundTrip(wal.bytes(), 30_001)).isLessThan(5000);
  }

  @Example
  void interleavedTransactionsKeepTheirOwnContext() {
    long[] keys = new long[8];
    for (int round = 0; round < 500; round++) {
      for (int i = 0; i < keys.length; i++) {
        byte[] tuple = new byte[14];
        keys[i] = random.nextLong();
        LittleEndian.putLong(tuple, 6, keys[i]);
        wal.add(HEAP, 0, -2000 + round * keys.length + i, new byte[3], Block.withData(7, 0, tuple));
      }
      for (int i = 0; i < keys.length; i++) {
        byte[] entry = new byte[16];
        LittleEndian.putLong(entry, 8, keys[i] + 1);
        wal.add(
            BTREE, 0, -2000 + round * keys.length + i, new byte[2], Block.withData(8, 0, entry));
      }
    }
    assertThat(Spans.roundTrip(wal.bytes(), 1 << 20)).isLessThan(500 * keys.length * 10);
  }

  @Example
  void recordOfSeveralMebibytesIsPassedThrough() {
    wal.add(21, 0, 9, new byte[5 << 20]);
    wal.add(21, 0, 9, new byte[RecordModel.MAX_RECORD_BYTES - 100]);
    wal.add(1, 0, 9, new byte[8]);
    byte[] bytes = wal.bytes();
    List<WalRecordInfo> records = new ArrayList<>();
    new WalRecordScanner(records::add).feed(MadeUpWal.START_LSN, bytes, 0, bytes.length);
    assertThat(records).hasSize(3);
    assertThat(Spans.roundTrip(bytes, 300_000)).isLessThan(2000);
  }

  @Example
  void memoryHasACeilingOverManyRelationsAndALongSpan() {
    for (int i = 0; i < 100_000; i++) {
      int relation = random.nextInt(20_000);
      wal.add(
          HEAP,
          0,
          i + 1,
          new byte[3],
          Block.withData(relation, i, noise(random, 1 + random.nextInt(60))));
      if (i % 20 == 0) {
        Block[] blocks = new Block[1 + random.nextInt(RecordLayout.MAX_BLOCKS)];
        Arrays.setAll(
            blocks, k -> Block.withImage(relation + k, k, MadeUpWal.page(3, 28 + k, k), 1));
        wal.add(XLOG, PAGE_IMAGE, 0, NOTHING, blocks);
      }
    }
    List<Batch> batches = Spans.cut(wal.bytes(), () -> 1 + random.nextInt(200_000));
    assertThat(wal.bytes().length).isGreaterThan(16 << 20);
    try (Encoder encoder = Spans.CODEC.newEncoder();
        Decoder decoder = Spans.CODEC.newDecoder()) {
      Spans.assertDecodes(decoder, Spans.encode(encoder, batches, null), batches, null);
      assertThat(encoder.memoryBytes()).isLessThan(48 << 20);
      assertThat(decoder.memoryBytes()).isLessThan(32 << 20);
    }
  }
}
