package io.walpress.archive;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import io.walpress.catalog.EntryKind;
import io.walpress.catalog.Table;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The catalog entries of a WAL archive, as of the catalog's last refresh. For one thread at a time.
 *
 * <p>Kafka has no compare-and-set. Where the first writer must win, each writes under a name of its
 * own, and all then take the entry that came first.
 */
public final class ArchiveCatalog {
  /** After this long, what a writer has stored speaks for it in place of its reservation. */
  private static final Duration RESERVATION_LIFE = Duration.ofMinutes(10);

  /** WAL that a server no longer had, and that its ingester was told to go on without. */
  public record Skip(int timeline, LsnRange range) {}

  /** Where an ingester and its server stood at {@code time}. */
  public record SlotReport(String slot, int timeline, long flushedLsn, long serverLsn, long time) {}

  record Binding(Identity identity, long topicId) {}

  private record Reservation(String digest, long time) {}

  private static final EntryKind<Binding> BINDING =
      new EntryKind<>(
          "cluster",
          (binding, out) -> {
            out.putLong(binding.identity().systemId());
            out.putInt(binding.identity().segmentBytes());
            out.putLong(binding.topicId());
          },
          in -> new Binding(new Identity(in.getLong(), in.getInt()), in.getLong()));

  private static final EntryKind<String> FILE =
      new EntryKind<>(
          "file",
          (text, out) -> out.put(text.getBytes(ISO_8859_1)),
          in -> new String(in.getBytes(in.remaining()), ISO_8859_1));

  private static final EntryKind<Reservation> RESERVATION =
      new EntryKind<>(
          "reservation",
          (reservation, out) -> {
            EntryKind.putText(reservation.digest(), out);
            out.putVarint(reservation.time());
          },
          in -> new Reservation(EntryKind.getText(in), in.getVarint()));

  private static final EntryKind<Skip> SKIP =
      new EntryKind<>(
          "skip",
          (skip, out) -> {
            out.putVarint(skip.timeline());
            out.putVarint(skip.range().start());
            out.putVarint(skip.range().end());
          },
          in -> new Skip((int) in.getVarint(), new LsnRange(in.getVarint(), in.getVarint())));

  private static final EntryKind<SlotReport> SLOT =
      new EntryKind<>(
          "slot",
          (report, out) -> {
            EntryKind.putText(report.slot(), out);
            out.putVarint(report.timeline());
            out.putVarint(report.flushedLsn());
            out.putVarint(report.serverLsn());
            out.putVarint(report.time());
          },
          in ->
              new SlotReport(
                  EntryKind.getText(in),
                  (int) in.getVarint(),
                  in.getVarint(),
                  in.getVarint(),
                  in.getVarint()));

  private final Table table;

  ArchiveCatalog(Table table) {
    this.table = table;
  }

  @Nullable Binding binding() {
    return first(BINDING);
  }

  /** Binds the topic unless it is bound. */
  void bind(Binding binding) {
    putFirst(BINDING, binding);
  }

  /** A history or backup file, one char for each byte. */
  @Nullable String file(WalFileName name) {
    return first(FILE, name.kind(), name);
  }

  /** Stores the file unless there is one of its name, and returns the one that holds. */
  String putFile(WalFileName name, String text) {
    return putFirst(FILE, text, name.kind(), name);
  }

  List<WalFileName> files(WalFileName.Kind kind) {
    return table.keys(FILE, kind).stream()
        .map(key -> WalFileName.parse(key.split("/", -1)[2]))
        .distinct()
        .toList();
  }

  /**
   * Announces that a file is about to be written, so that two of one name cannot be mixed.
   *
   * @return false if a writer of other bytes came first
   */
  public boolean reserve(WalFileName name, String digest) {
    long now = System.currentTimeMillis();
    UUID writer = UUID.randomUUID();
    table.update().put(RESERVATION, new Reservation(digest, now), name, writer).commit();
    boolean won =
        table.values(RESERVATION, name).stream()
            .filter(reservation -> now - reservation.time() < RESERVATION_LIFE.toMillis())
            .findFirst()
            .map(reservation -> reservation.digest().equals(digest))
            .orElse(true);
    if (!won) {
      table.update().remove(RESERVATION.key(name, writer)).commit();
    }
    return won;
  }

  /** Ends the reservations for those bytes, once they are all stored or refused. */
  public void release(WalFileName name, String digest) {
    Table.Update update = table.update();
    table.entries(RESERVATION, name).stream()
        .filter(entry -> entry.value().digest().equals(digest))
        .forEach(entry -> update.remove(entry.key()));
    update.commit();
  }

  public List<Skip> skips() {
    return table.values(SKIP);
  }

  public void record(Skip skip) {
    table
        .update()
        .put(SKIP, skip, skip.timeline(), skip.range().start(), skip.range().end())
        .commit();
  }

  /** The last report from each slot, the newest last. */
  public List<SlotReport> slots() {
    return table.values(SLOT);
  }

  public void record(SlotReport report) {
    table.update().put(SLOT, report, report.slot()).commit();
  }

  private <T> @Nullable T first(EntryKind<T> kind, Object... name) {
    List<T> values = table.values(kind, name);
    return values.isEmpty() ? null : values.get(0);
  }

  private <T> T putFirst(EntryKind<T> kind, T value, Object... name) {
    if (first(kind, name) == null) {
      Object[] own = Arrays.copyOf(name, name.length + 1);
      own[name.length] = UUID.randomUUID();
      table.update().put(kind, value, own).commit();
      if (!table.entries(kind, name).get(0).key().equals(kind.key(own))) {
        table.update().remove(kind.key(own)).commit();
      }
    }
    return requireNonNull(first(kind, name));
  }
}
