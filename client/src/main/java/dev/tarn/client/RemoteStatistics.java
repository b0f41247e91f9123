package dev.tarn.client;

import dev.tarn.api.Name;
import dev.tarn.api.maintenance.Statistics;
import dev.tarn.api.maintenance.TableSize;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** {@link Statistics} on a server. */
record RemoteStatistics(Resource<?> tables) implements Statistics {
  @Override
  public Optional<TableSize> size(Name table) {
    return tables.items(table, "size", TableSize.class).stream().findFirst();
  }

  @Override
  public List<Custom> custom(Name table) {
    return tables.items(table, "custom-statistics", Custom.class);
  }

  @Override
  public void update(Name table, List<Update> updates) {
    tables.run(table, "update-statistics", Map.of("updates", updates));
  }

  @Override
  public boolean drop(Name table, List<Key> keys) {
    return tables.run(table, "drop-statistics", Map.of("keys", keys)).path("dropped").asBoolean();
  }
}
