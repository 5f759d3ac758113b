package io.walpress.catalog;

import io.walpress.codec.ByteReader;
import io.walpress.codec.DamagedException;
import io.walpress.codec.WalpressException;
import io.walpress.frame.Dictionary;
import io.walpress.topics.Logs;
import io.walpress.topics.TopicNames;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A log's dictionaries. Each is stored, then adopted; later it is withdrawn, then deleted. For one
 * thread at a time.
 */
public final class DictionaryStore implements Dictionary.Source {
  /** Readers move through a log in order, so they need few dictionaries at a time. */
  private static final int MAX_LOADED = 4;

  /** New spans may use the dictionary from {@code time} on. The latest adoption is current. */
  public record Adoption(int id, int codecId, int bytes, long time) {}

  private static final EntryKind<byte[]> CONTENT =
      new EntryKind<>("content", (bytes, out) -> out.put(bytes), in -> in.getBytes(in.remaining()));

  private static final EntryKind<Adoption> ADOPTED =
      new EntryKind<>(
          "adopted",
          (adoption, out) -> {
            out.putInt(adoption.id());
            out.putVarint(adoption.codecId());
            out.putVarint(adoption.bytes());
            out.putVarint(adoption.time());
          },
          in ->
              new Adoption(
                  in.getInt(),
                  in.getCount(Integer.MAX_VALUE),
                  in.getCount(Dictionary.MAX_STORED_BYTES),
                  in.getVarint()));

  /** It outlives the dictionary, so that no later one takes the name. */
  private static final EntryKind<Integer> WITHDRAWN =
      new EntryKind<>("withdrawn", (id, out) -> out.putInt(id), ByteReader::getInt);

  private final Table table;
  private final Map<Integer, Dictionary> loaded = new LinkedHashMap<>(8, 0.75f, true);

  public DictionaryStore(Logs logs, String topic) {
    this.table = new Table(logs, TopicNames.dictionaries(topic));
  }

  /** For kinds of entry that belong to other modules. */
  public Table table() {
    return table;
  }

  public DictionaryStore refresh() {
    table.refresh();
    return this;
  }

  @Override
  public Dictionary get(int id) {
    Dictionary dictionary = loaded.get(id);
    if (dictionary == null) {
      dictionary = load(id);
      loaded.put(id, dictionary);
      if (loaded.size() > MAX_LOADED) {
        loaded.remove(loaded.keySet().iterator().next());
      }
    }
    return dictionary;
  }

  private Dictionary load(int id) {
    String name = Dictionary.name(id);
    if (table.keys(CONTENT, name).isEmpty()) {
      table.refresh();
    }
    try {
      byte[] stored = table.get(CONTENT, name);
      if (stored != null) {
        Dictionary dictionary = Dictionary.read(stored);
        if (dictionary.id() == id) {
          return dictionary;
        }
      }
    } catch (DamagedException e) {
      throw new DamagedException(
          "it needs dictionary " + name + ", which is damaged in " + table, e);
    }
    throw new DamagedException("it needs dictionary " + name + ", which " + table + " lacks");
  }

  /** The dictionaries that are kept, oldest first. */
  public List<Adoption> adoptions() {
    return table.values(ADOPTED);
  }

  /** The dictionary for new spans, if there is one. */
  public @Nullable Adoption current() {
    List<Adoption> adoptions = adoptions();
    Adoption latest = adoptions.isEmpty() ? null : adoptions.get(adoptions.size() - 1);
    return latest == null || isWithdrawn(latest.id()) ? null : latest;
  }

  /** Whether it is neither here nor withdrawn, so that a mirror may yet receive it. */
  public boolean lacks(int id) {
    return table.keys(CONTENT, Dictionary.name(id)).isEmpty() && !isWithdrawn(id);
  }

  public boolean isWithdrawn(int id) {
    return table.get(WITHDRAWN, Dictionary.name(id)) != null;
  }

  /** Stores the dictionary durably, and only then offers it to writers. */
  public void adopt(Dictionary dictionary, long time) {
    refresh();
    byte[] bytes = dictionary.toBytes();
    byte[] namesake = table.get(CONTENT, dictionary);
    if (isWithdrawn(dictionary.id()) || (namesake != null && !Arrays.equals(namesake, bytes))) {
      throw new WalpressException(table + " has already used the name " + dictionary);
    }
    table.update().put(CONTENT, bytes, dictionary).commit();
    Adoption adoption = new Adoption(dictionary.id(), dictionary.codec().id(), bytes.length, time);
    table.update().put(ADOPTED, adoption, dictionary).commit();
  }

  /** From now on no keeper accepts more offsets from spans that use it. */
  public void withdraw(int id) {
    table.update().put(WITHDRAWN, id, Dictionary.name(id)).commit();
  }

  /** Deletes a withdrawn dictionary. */
  public void delete(int id) {
    String name = Dictionary.name(id);
    table.update().remove(CONTENT.key(name)).commit();
    table.update().remove(ADOPTED.key(name)).commit();
    loaded.remove(id);
  }
}
