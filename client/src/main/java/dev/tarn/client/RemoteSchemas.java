package dev.tarn.client;

import dev.tarn.api.Change;
import dev.tarn.api.Name;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import dev.tarn.api.SchemaDefinition;
import dev.tarn.api.SchemaInfo;
import dev.tarn.api.Schemas;
import java.util.List;
import java.util.Map;

/** Schemas on a server. */
record RemoteSchemas(Resource<SchemaInfo> resource) implements Schemas {
  @Override
  public SchemaInfo create(Name name, SchemaDefinition definition) {
    return resource.change(name, "create", definition);
  }

  @Override
  public SchemaInfo load(Name name) {
    return resource.load(name);
  }

  @Override
  public Page<SchemaInfo> list(Name parent, PageRequest page) {
    return resource.list(parent, page);
  }

  @Override
  public SchemaInfo alter(Name name, List<Change> changes) {
    return resource.alter(name, changes);
  }

  @Override
  public void drop(Name name, boolean cascade) {
    resource.run(name, "drop", Map.of("cascade", cascade));
  }
}
