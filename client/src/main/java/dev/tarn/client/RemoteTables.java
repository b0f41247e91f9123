package dev.tarn.client;

import dev.tarn.api.Name;
import dev.tarn.api.TableChange;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.table.Tables;
import java.util.Map;
import java.util.UUID;

/** Tables on a server. */
final class RemoteTables extends RemoteMembers<TableDefinition, TableInfo, TableChange>
    implements Tables {
  RemoteTables(Transport transport) {
    super(transport, "tables", TableInfo.class);
  }

  @Override
  public TableInfo register(Name name, TableDefinition definition) {
    return resource.change(name, "register", definition);
  }

  @Override
  public TableInfo loadById(UUID id) {
    return resource.get("table-ids/" + id);
  }

  @Override
  public void purge(Name name) {
    resource.run(name, "purge", Map.of());
  }

  @Override
  public TableInfo convert(Name name, String format) {
    return resource.change(name, "convert", Map.of("format", format));
  }
}
