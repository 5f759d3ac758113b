package io.walpress.codec.wal;

import io.walpress.codec.LittleEndian;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.zip.CRC32C;

/** Ways in which WAL departs from the rules. Each changes whole pages of WAL in place. */
enum WalDamage {
  FLIPPED_BYTES {
    @Override
    void apply(byte[] wal, Random random) {
      for (int i = random.nextInt(300); i >= 0; i--) {
        wal[random.nextInt(wal.length)] ^= (byte) (1 << random.nextInt(8));
      }
    }
  },
  BAD_CRC {
    @Override
    void apply(byte[] wal, Random random) {
      someRecords(wal, random).forEach(at -> wal[at + WalRecord.CRC]++);
    }
  },
  UNKNOWN_RESOURCE_MANAGER {
    @Override
    void apply(byte[] wal, Random random) {
      for (int at : someRecords(wal, random)) {
        wal[at + WalRecord.RESOURCE_MANAGER] = (byte) (128 + random.nextInt(128));
        reseal(wal, at);
      }
    }
  },
  /** Content that does not fit the operation that it claims. */
  WRONG_OPERATION {
    @Override
    void apply(byte[] wal, Random random) {
      for (int at : someRecords(wal, random)) {
        wal[at + WalRecord.RESOURCE_MANAGER] =
            (byte) (random.nextBoolean() ? 1 : 9 + random.nextInt(3));
        wal[at + WalRecord.INFO] = (byte) (random.nextInt(8) << 4);
        reseal(wal, at);
      }
    }
  },
  UNKNOWN_VERSION {
    @Override
    void apply(byte[] wal, Random random) {
      int magic = random.nextBoolean() ? 0xD1FF : 0xD200;
      for (int at = 0; at < wal.length; at += WalPage.BYTES) {
        LittleEndian.putShort(wal, at, magic);
      }
    }
  },
  ZERO_TAIL {
    @Override
    void apply(byte[] wal, Random random) {
      Arrays.fill(wal, random.nextInt(wal.length), wal.length, (byte) 0);
    }
  },
  STALE_TAIL {
    @Override
    void apply(byte[] wal, Random random) {
      int at = anyPage(wal, random);
      System.arraycopy(wal, 0, wal, at, wal.length - at);
    }
  },
  ABANDONED_RECORD {
    @Override
    void apply(byte[] wal, Random random) {
      int page = anyPage(wal, random);
      int next = WalPage.SHORT_HEADER_BYTES + WalRecord.align(WalPage.remaining(wal, page));
      if (page > 0 && next > 0 && next < WalPage.BYTES) {
        System.arraycopy(
            wal, page + next, wal, page + WalPage.SHORT_HEADER_BYTES, WalPage.BYTES - next);
        LittleEndian.putShort(wal, page + WalPage.FLAGS, 8);
        LittleEndian.putInt(wal, page + WalPage.REMAINING, 0);
      }
    }
  },
  NOISE {
    @Override
    void apply(byte[] wal, Random random) {
      byte[] noise = new byte[random.nextInt(20_000)];
      random.nextBytes(noise);
      System.arraycopy(noise, 0, wal, random.nextInt(wal.length - noise.length), noise.length);
    }
  };

  abstract void apply(byte[] wal, Random random);

  private static int anyPage(byte[] wal, Random random) {
    return random.nextInt(wal.length / WalPage.BYTES) * WalPage.BYTES;
  }

  /** The positions of about one in ten of the WAL records that lie within a page. */
  private static List<Integer> someRecords(byte[] wal, Random random) {
    List<Integer> positions = new ArrayList<>();
    long startLsn = WalPage.address(wal, 0) & -WalPage.BYTES;
    new WalRecordScanner(
            record -> {
              if (WalPage.offset(record.lsn()) + record.length() <= WalPage.BYTES
                  && random.nextInt(10) == 0) {
                positions.add((int) (record.lsn() - startLsn));
              }
            })
        .feed(startLsn, wal, 0, wal.length);
    return positions;
  }

  static void reseal(byte[] wal, int at) {
    int crc = WalRecord.checksum(new CRC32C(), wal, at, WalRecord.length(wal, at));
    LittleEndian.putInt(wal, at + WalRecord.CRC, crc);
  }
}
