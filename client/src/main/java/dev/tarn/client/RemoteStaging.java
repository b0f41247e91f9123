package dev.tarn.client;

import dev.tarn.api.Name;
import dev.tarn.api.spi.Staging;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.json.ModelJson;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Staged tables on a server. */
record RemoteStaging(Resource<TableInfo> resource) implements Staging {
  @Override
  public Staged stage(Name name, TableDefinition definition) {
    return ModelJson.read(resource.run(name, "stage", definition), Staged.class);
  }

  @Override
  public void check(Name name, UUID id) {
    resource.run(name, "check", Map.of("id", id));
  }

  @Override
  public TableInfo publish(Name name, UUID id, @Nullable String request) {
    return resource.change(
        name, "publish", request == null ? Map.of("id", id) : Map.of("id", id, "request", request));
  }

  @Override
  public void discard(Name name, UUID id) {
    resource.run(name, "discard", Map.of("id", id));
  }
}
