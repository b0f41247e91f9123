package dev.tarn.core.store.sql;

import dev.tarn.api.ObjectKind;
import dev.tarn.api.PropertyMaps;
import dev.tarn.api.activity.Difference;
import dev.tarn.api.activity.Event;
import dev.tarn.core.store.Entry;
import dev.tarn.core.store.LoggedChange;
import dev.tarn.core.store.SecretProperties;
import dev.tarn.core.store.body.CatalogBody;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Hides the secrets that an earlier format took for plain properties, in catalogs and in the change
 * log. A restore has no key, so they are encrypted only when the store is next opened with one.
 */
final class SecretsMigration {
  private static final int BATCH = 500;

  private SecretsMigration() {}

  static void run(SqlTransaction store) {
    for (Entry entry : store.all(ObjectKind.CATALOG)) {
      store.update(entry, entry.withBody(hidden((CatalogBody) entry.body())));
    }
    long position = 0;
    List<LoggedChange> batch;
    do {
      batch =
          store.query(
              "SELECT %s FROM changes WHERE position > ? AND event LIKE ? ORDER BY position LIMIT ?"
                  .formatted(Rows.CHANGE),
              Rows::change,
              position,
              "%" + SecretProperties.ASPECT + "%",
              BATCH);
      for (LoggedChange change : batch) {
        position = change.event().position();
        mask(store, change.event());
      }
    } while (batch.size() == BATCH);
  }

  private static CatalogBody hidden(CatalogBody catalog) {
    // Of a value that was masked in part, the secrets have the whole already.
    Map<String, String> secrets = new HashMap<>(SecretProperties.hidden(catalog.properties()));
    secrets.putAll(catalog.secrets());
    return new CatalogBody(
        catalog.type(),
        catalog.provider(),
        catalog.comment(),
        SecretProperties.visible(catalog.properties()),
        PropertyMaps.copyOf(secrets),
        catalog.storageRoot(),
        catalog.inUse());
  }

  private static void mask(SqlTransaction store, Event event) {
    List<Difference> masked = event.differences().stream().map(SecretProperties::masked).toList();
    if (!masked.equals(event.differences())) {
      store.execute(
          "UPDATE changes SET event = ? WHERE position = ?",
          Rows.encode(
              new Event(
                  0,
                  event.at(),
                  event.user(),
                  event.protocol(),
                  event.action(),
                  event.id(),
                  event.object(),
                  masked)),
          event.position());
    }
  }
}
