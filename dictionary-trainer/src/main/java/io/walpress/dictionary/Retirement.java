package io.walpress.dictionary;

import io.walpress.catalog.Catalog;
import io.walpress.catalog.Claim;
import io.walpress.catalog.DictionaryStore;
import io.walpress.catalog.DictionaryStore.Adoption;
import io.walpress.catalog.Table;
import io.walpress.seek.StoredLog;
import java.util.ArrayList;
import java.util.List;

/**
 * Deletes the dictionaries that no retained offset needs. Safe to interrupt, and beside the job.
 */
public final class Retirement {
  private Retirement() {}

  /** Returns the ids of those that it deleted. */
  public static List<Integer> retireUnused(StoredLog log) {
    DictionaryStore store = log.dictionaries().refresh();
    if (!log.rawHoldsAllPastMarks()) {
      // Frames past a mark have no claims, and are now the only copy.
      return List.of();
    }
    Catalog catalog = log.catalog();
    Adoption current = store.current();
    List<Integer> retired = new ArrayList<>();
    for (Adoption adoption : store.adoptions()) {
      int id = adoption.id();
      if (adoption.equals(current) || isNeeded(catalog, id)) {
        continue;
      }
      // A keeper that claims it from here on will see the withdrawal; see Claim.
      store.withdraw(id);
      if (!isNeeded(catalog.refresh(), id)) {
        store.delete(id);
        Table.Update claims = catalog.table().update();
        catalog.table().keys(Claim.DICTIONARY, id).forEach(claims::remove);
        claims.commit();
        retired.add(id);
      }
    }
    return List.copyOf(retired);
  }

  /** Whether any offset that has not been trimmed relies on it. */
  public static boolean isNeeded(Catalog catalog, int id) {
    return catalog.table().values(Claim.DICTIONARY, id).stream()
        .anyMatch(claim -> claim.endOffset() > catalog.trim(claim.partition()).startOffset());
  }
}
