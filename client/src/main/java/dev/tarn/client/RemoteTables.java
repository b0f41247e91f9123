package dev.tarn.client;

import dev.tarn.api.Name;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import dev.tarn.api.TableChange;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.table.Tables;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Tables on a server. */
record RemoteTables(Resource<TableInfo> resource) implements Tables {
  @Override
  public TableInfo create(Name name, TableDefinition definition) {
    return resource.change(name, "create", definition);
  }

  @Override
  public TableInfo register(Name name, TableDefinition definition) {
    return resource.change(name, "register", definition);
  }

  @Override
  public TableInfo load(Name name) {
    return resource.load(name);
  }

  @Override
  public TableInfo loadById(UUID id) {
    return resource.get("table-ids/" + id);
  }

  @Override
  public Page<TableInfo> list(Name schema, PageRequest page) {
    return resource.list(schema, page);
  }

  @Override
  public Page<String> names(Name schema, PageRequest page) {
    return resource.names(schema, page);
  }

  @Override
  public TableInfo alter(Name name, List<? extends TableChange> changes) {
    return resource.alter(name, changes);
  }

  @Override
  public void drop(Name name) {
    resource.run(name, "drop", Map.of());
  }

  @Override
  public void purge(Name name) {
    resource.run(name, "purge", Map.of());
  }
}
